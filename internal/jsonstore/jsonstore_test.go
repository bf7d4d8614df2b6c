package jsonstore

import (
	"errors"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/upload"
	"github.com/s3hive/s3hive/upload/local"
)

const documentKey = "_s3hive/_document"

type document struct {
	Format int    `json:"format"`
	Name   string `json:"name"`
}

func newLocalStore(t *testing.T) upload.Store {
	t.Helper()
	location, err := upload.NewLocalLocation(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return local.New(location)
}

func putDocument(t *testing.T, store upload.Store, data string) upload.Version {
	t.Helper()
	version, err := store.Put(t.Context(), documentKey, []byte(data), upload.Condition{})
	if err != nil {
		t.Fatal(err)
	}
	return version
}

func TestReadReturnsObjectAndVersion(t *testing.T) {
	store := newLocalStore(t)
	expectedVersion := putDocument(t, store, `{"name":"a","unknown":[1],"format":1}`)
	actual, version, err := Read[document](t.Context(), store, documentKey)
	if err != nil || actual == nil || *actual != (document{Format: 1, Name: "a"}) || version != expectedVersion {
		t.Errorf("actual %v, %q and %v, expected the name a and version %q", actual, version, err, expectedVersion)
	}
}

func TestReadReturnsNilForMissingObject(t *testing.T) {
	actual, version, err := Read[document](t.Context(), newLocalStore(t), documentKey)
	if actual != nil || version != "" || err != nil {
		t.Errorf("actual %v, %q and %v, expected zero values", actual, version, err)
	}
}

func TestReadReturnsStoreError(t *testing.T) {
	actual, _, err := Read[document](t.Context(), newLocalStore(t), "../outside")
	if actual != nil || !errors.Is(err, upload.ErrInvalidKey) {
		t.Errorf("actual %v and %v, expected ErrInvalidKey", actual, err)
	}
}

func TestReadRejectsMalformedObjectsAndLaterFormats(t *testing.T) {
	const damagedHint = "delete the directory _s3hive"
	const upgradeHint = "upgrade s3hive"
	for name, test := range map[string]struct{ data, expectedMessage, expectedHint string }{
		"empty":                         {``, documentKey, damagedHint},
		"truncated":                     {`{"format":1,"na`, documentKey, damagedHint},
		"trailing data":                 {`{"format":1}}`, documentKey, damagedHint},
		"null":                          {`null`, documentKey, damagedHint},
		"array":                         {`[1]`, documentKey, damagedHint},
		"no format":                     {`{"name":"a"}`, documentKey, damagedHint},
		"negative format":               {`{"format":-1}`, documentKey, damagedHint},
		"format as a string":            {`{"format":"1"}`, documentKey, damagedHint},
		"field of another type":         {`{"format":1,"name":7}`, documentKey, damagedHint},
		"later format":                  {`{"format":2,"name":"a"}`, "has format 2, and this s3hive reads up to 1", upgradeHint},
		"later format with other types": {`{"name":[],"format":3}`, "has format 3", upgradeHint},
	} {
		t.Run(name, func(t *testing.T) {
			store := newLocalStore(t)
			putDocument(t, store, test.data)
			actual, version, err := Read[document](t.Context(), store, documentKey)
			if actual != nil || version != "" || !errors.Is(err, fault.ErrConflict) {
				t.Fatalf("actual %v, %q and %v, expected only a conflict", actual, version, err)
			}
			if !strings.Contains(err.Error(), test.expectedMessage) || !strings.Contains(err.Error(), store.URL()) {
				t.Errorf("actual message %q, expected %q and the store's URL in it", err, test.expectedMessage)
			}
			if hint := fault.Hint(err); !strings.Contains(hint, test.expectedHint) {
				t.Errorf("actual hint %q, expected %q in it", hint, test.expectedHint)
			}
		})
	}
}

func TestCompareAndSwapWritesOnlyOverExpectedVersion(t *testing.T) {
	store := newLocalStore(t)
	versionsByName := map[string]upload.Version{"none": "", "unknown": "1-1"}
	for _, step := range []struct {
		name, baseName string
		expectedErr    error
		// expectedName is that of the stored document after the step, or "" if there is none.
		expectedName string
	}{
		{"update of a missing object", "unknown", upload.ErrPrecondition, ""},
		{"creation", "none", nil, "creation"},
		{"second creation", "none", upload.ErrPrecondition, "creation"},
		{"update", "creation", nil, "update"},
		{"stale update", "creation", upload.ErrPrecondition, "update"},
		{"second update", "update", nil, "second update"},
	} {
		written := document{Format: Format, Name: step.name}
		version, err := CompareAndSwap(t.Context(), store, documentKey, versionsByName[step.baseName], written)
		if !errors.Is(err, step.expectedErr) {
			t.Fatalf("%s: actual error %v, expected %v", step.name, err, step.expectedErr)
		}
		versionsByName[step.name] = version
		stored, storedVersion, err := Read[document](t.Context(), store, documentKey)
		var actualName string
		if stored != nil {
			actualName = stored.Name
		}
		if err != nil || actualName != step.expectedName || storedVersion != versionsByName[step.expectedName] {
			t.Fatalf("%s: actual %v, %q and %v, expected the document %q", step.name, stored, storedVersion, err, step.expectedName)
		}
	}
}

// Version 2 of encoding/json differs in each of the fields of this test.
func TestCompareAndSwapUsesJSONVersion1(t *testing.T) {
	store := newLocalStore(t)
	object := struct {
		Records    []string       `json:"records"`
		Rows       int            `json:"rows,omitempty"`
		Comment    string         `json:"comment"`
		Properties map[string]int `json:"properties"`
	}{Comment: "<", Properties: map[string]int{"c": 3, "a": 1, "b": 2}}
	if _, err := CompareAndSwap(t.Context(), store, documentKey, "", object); err != nil {
		t.Fatal(err)
	}
	const expected = `{"records":null,"comment":"\u003c","properties":{"a":1,"b":2,"c":3}}`
	if actual, _, err := store.Get(t.Context(), documentKey); err != nil || string(actual) != expected {
		t.Errorf("actual %s and %v, expected %s", actual, err, expected)
	}
}

func TestCompareAndSwapWritesNothingIfEncodingFails(t *testing.T) {
	store := newLocalStore(t)
	if _, err := CompareAndSwap(t.Context(), store, documentKey, "", make(chan int)); err == nil {
		t.Error("a channel was encoded, expected an error")
	}
	if _, err := store.Stat(t.Context(), documentKey); !errors.Is(err, upload.ErrNotFound) {
		t.Errorf("actual %v, expected ErrNotFound", err)
	}
}
