package hive_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/s3hive/s3hive/internal/pushtest"
)

func TestThousandthAppendCostsAsMuchAsTheSecond(t *testing.T) {
	const pushCount = 1000
	env := pushtest.NewEnvironment(t)
	var callCounts []int
	for i := range pushCount {
		env.ResetCalls()
		env.PushRows(fmt.Sprint(i, ".csv"), fmt.Sprintf("id %d", i))
		callCounts = append(callCounts, len(env.ListCalls()))
	}
	appendCallCounts := callCounts[1:] // The first push creates the table.
	t.Logf("an append makes %d calls", appendCallCounts[0])
	if minCount, maxCount := slices.Min(appendCallCounts), slices.Max(appendCallCounts); minCount != maxCount {
		t.Errorf("the appends made from %d to %d calls, expected a constant number", minCount, maxCount)
	}
	env.AssertRowCount(pushCount)
}
