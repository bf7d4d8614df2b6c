package s3hive_test

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/s3hive/s3hive"
	"github.com/s3hive/s3hive/internal/pushtest"
)

type sale struct {
	ID    int
	Store string
}

// assertFailedWithoutFiles checks that the message of err contains phrase, and that the table has no data file.
func assertFailedWithoutFiles(env *pushtest.Environment, err error, phrase string) {
	env.Helper()
	if err == nil || !strings.Contains(err.Error(), phrase) {
		env.Errorf("the push returned %v, expected an error with %q", err, phrase)
	}
	if files := env.ListDataFiles(); len(files) > 0 {
		env.Errorf("the table has the files %q, expected none", files)
	}
}

func TestStructsAppendToAnExistingTable(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	env.PushRows("a.csv", "id,store 1,a", pushtest.WithPartitionBy("store"))
	input := s3hive.Structs([]sale{{2, "a"}, {3, "b"}})
	env.PushInput(input)
	rerun := env.PushInput(input)
	if len(rerun.Files) > 0 {
		t.Errorf("the rerun wrote %v, expected no file", rerun.Files)
	}
	env.AssertTableContents("store=a/1 store=a/2 store=b/3", "id:bigint store:string a b")

	env.PushInput(input, pushtest.WithOnConflict(s3hive.Keep), pushtest.WithSource("batch 2"))
	type floatSale struct {
		ID    float64
		Store string
	}
	floatInput := s3hive.Structs([]floatSale{{0.5, "b"}})
	_, err := env.TryPush(floatInput)
	env.AssertError(err, s3hive.ErrConflict)
	env.PushInput(floatInput, pushtest.EnableWiden)
	env.AssertTableContents("store=a/1d store=a/2d store=a/2d store=b/3d store=b/3d store=b/0.5d",
		"id:double store:string a b")
}

func TestEqualMapsAreTheSameRows(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	row := struct{ M map[int]int }{map[int]int{}}
	for i := range 50 {
		row.M[i] = i
	}
	for range 2 {
		env.PushInput(s3hive.Structs([]struct{ M map[int]int }{row}))
	}
	if files := env.ListDataFiles(); len(files) != 1 {
		t.Errorf("the table has the files %q, expected one", files)
	}
}

func TestAnIteratorMayReuseItsMemory(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	type row struct{ Data []byte }
	env.PushInput(s3hive.Seq(func(yield func(*row) bool) {
		reused := &row{make([]byte, 1)}
		for _, letter := range []byte("abc") {
			reused.Data[0] = letter
			if !yield(reused) {
				return
			}
		}
	}))
	env.AssertTableContents("a b c", "data:binary")
}

// An io.EOF from an iterator is a failure like any other, and not the end of its rows.
func TestAnIteratorThatFailsChangesNothing(t *testing.T) {
	for message, failIterator := range map[string]func(yield func(sale, error) bool){
		"EOF":         func(yield func(sale, error) bool) { yield(sale{}, io.EOF) },
		"panic: oops": func(func(sale, error) bool) { panic("oops") },
	} {
		env := pushtest.NewEnvironment(t)
		_, err := env.TryPush(s3hive.Seq2(func(yield func(sale, error) bool) {
			for i := range 100_000 {
				if !yield(sale{i, "a"}, nil) {
					return
				}
			}
			failIterator(yield)
		}))
		assertFailedWithoutFiles(env, err, message)
		if actual, expected := errors.Is(err, io.EOF), message == "EOF"; actual != expected {
			t.Errorf("errors.Is(%v, io.EOF) is %t, expected %t", err, actual, expected)
		}
	}
}

func TestAReaderThatPanicsChangesNothing(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	var nilReader *strings.Reader
	_, err := env.TryPush(s3hive.Reader("a.csv", io.MultiReader(strings.NewReader("id\n1\n"), nilReader)))
	assertFailedWithoutFiles(env, err, "panic: ")
}

func TestIteratorReturnsBeforePushDoes(t *testing.T) {
	env := pushtest.NewEnvironment(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	hasReturned := false // The race detector reports this variable if the iterator runs after Push.
	input := s3hive.Seq(func(yield func(sale) bool) {
		for i := 0; yield(sale{ID: i}); i++ {
			if i == 50_000 {
				cancel()
			}
		}
		hasReturned = true
	})
	_, err := s3hive.Push(ctx, env.OpenStore, input, env.NewPushOptions())
	if !errors.Is(err, context.Canceled) || len(env.ListDataFiles()) > 0 {
		t.Errorf("the push returned %v and wrote %q, expected %v and no file",
			err, env.ListDataFiles(), context.Canceled)
	}
	if !hasReturned {
		t.Error("Push returned before its iterator")
	}
}

// The cases cover frames that end by row count and by size, and a slice of large rows, which is streamed.
func TestASliceAndAnIteratorAreTheSameRows(t *testing.T) {
	for _, test := range []struct{ rowCount, textLength int }{
		{0, 0},
		{2048, 1},
		{50_001, 1},
		{5000, 300},
		{100, 9000},
	} {
		rows := make([]sale, test.rowCount)
		for i := range rows {
			rows[i] = sale{i, strings.Repeat("a", test.textLength)}
		}
		sliceInput := s3hive.Structs(rows)
		iteratorInput := s3hive.Seq(slices.Values(rows))
		for _, inputs := range [][]s3hive.Input{{sliceInput, iteratorInput}, {iteratorInput, sliceInput}} {
			env := pushtest.NewEnvironment(t)
			first := env.PushInput(inputs[0])
			if first.Rows != int64(test.rowCount) {
				t.Errorf("%+v: the first push wrote %d rows", test, first.Rows)
			}
			second := env.PushInput(inputs[1])
			if test.rowCount == 0 {
				continue
			}
			if len(second.Skipped) != 1 {
				t.Errorf("%+v: the second push wrote %d rows, expected it to skip its source", test, second.Rows)
			}
			changedRows := slices.Clone(rows)
			changedRows[test.rowCount-1].ID = -1
			changed := env.PushInput(s3hive.Structs(changedRows))
			if changed.Rows != int64(test.rowCount) {
				t.Errorf("%+v: the push with another last row wrote %d rows, expected all", test, changed.Rows)
			}
		}
	}
}

// panickingField is a field whose MarshalText panics unless it is zero.
type panickingField int

func (f panickingField) MarshalText() ([]byte, error) {
	if f == 0 {
		return []byte("fine"), nil
	}
	panic("oops")
}

func TestAFieldThatPanicsChangesNothing(t *testing.T) {
	for _, index := range []int{0, 9999} { // Only the first is in the sample.
		env := pushtest.NewEnvironment(t)
		rows := make([]struct{ F panickingField }, 10_000)
		rows[index].F = 1
		_, err := env.TryPush(s3hive.Structs(rows))
		assertFailedWithoutFiles(env, err, "panic: oops")
	}
}
