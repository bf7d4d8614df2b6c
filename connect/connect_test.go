package connect_test

import (
	"errors"
	"net/http/httptest"
	"testing"

	"github.com/s3hive/s3hive/connect"
	"github.com/s3hive/s3hive/internal/fault"
)

func TestNewValidatesTheRegion(t *testing.T) {
	for region, expected := range map[string]error{"": nil, "eu-west-1": nil, "eu west": fault.ErrUsage} {
		if _, err := connect.New(connect.Settings{Region: region}); !errors.Is(err, expected) {
			t.Errorf("the region %q caused %v, expected %v", region, err, expected)
		}
	}
}

func TestLocalStoreDoesNotLoadTheAWSConfiguration(t *testing.T) {
	useAWSServer(t, httptest.NewServer(newAWSHandler(t)))
	connector, err := connect.New(connect.Settings{Profile: "unknown"})
	requireNoError(t, err)
	store, err := connector.Store(t.Context(), t.TempDir())
	requireNoError(t, err)
	defer store.Close()
	requireNoError(t, store.Check(t.Context()))
	if _, err := connector.Store(t.Context(), "s3://lake/t"); !errors.Is(err, fault.ErrUsage) {
		t.Errorf("the S3 store returned %v, expected a usage error for the profile", err)
	}
}
