// Package uploadtest provides the tests that every [upload.Store] must pass. Call [RunContract].
package uploadtest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/s3hive/s3hive/upload"
)

// Opener opens the store in the named directory under the root directory of one test.
type Opener func(directory string) upload.Store

// storeDirectory is the directory of the store under test.
const storeDirectory = "t"

// RunContract runs each test of the suite as a subtest of t. It calls newOpener once for each,
// which must return an opener for a new, empty root directory.
func RunContract(t *testing.T, newOpener func(t *testing.T) Opener) {
	for name, test := range map[string]func(fixture){
		"a staged file is invisible until it is published": testStageAndPublish,
		"a large file is stored intact":                    testLargeFile,
		"an aborted file never becomes visible":            testAbort,
		"a cancelled Stage leaves nothing":                 testCancelledStage,
		"Publish and Abort are mutually exclusive":         testConcurrentPublishAndAbort,
		"a repeated Publish restores no deleted file":      testPublishAfterDelete,
		"exactly one conditional Put succeeds":             testConcurrentConditionalPuts,
		"a read never mixes versions":                      testReadOfReplacedObject,
		"List, Put and Delete stay inside the root":        testRootIsolation,
	} {
		t.Run(name, func(t *testing.T) {
			openStore := newOpener(t)
			store := openStore(storeDirectory)
			defer store.Close()
			test(fixture{T: t, store: store, openStore: openStore})
		})
	}
}

func testStageAndPublish(f fixture) {
	const key = "k=a b+c%2F/Zürich.csv"
	f.requireNoError(f.store.Check(f.Context()))
	staged := f.stageFile(key, []byte("rows"))
	f.requireListing(f.store, "")

	// A second store in the same directory simulates another process.
	otherStore := f.openStore(storeDirectory)
	defer otherStore.Close()
	f.requireNoError(otherStore.Publish(f.Context(), staged))
	f.requireNoError(f.store.Publish(f.Context(), staged))
	f.requireNoError(f.store.Abort(f.Context(), staged))
	f.requireListing(f.store, "", key)
	if data, _, err := f.store.Get(f.Context(), key); err != nil || string(data) != "rows" {
		f.Fatalf(`Get returned %q and %v, expected "rows"`, data, err)
	}
}

func testLargeFile(f fixture) {
	const (
		fileSize   = 17 << 20 // three parts in S3
		readOffset = 5
	)
	data := make([]byte, fileSize)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	var sentBytes int64
	options := upload.StageOptions{Progress: func(n int64) { sentBytes = n }}
	staged, err := f.store.Stage(f.Context(), "large", f.writeTempFile(data), options)
	f.requireNoError(err)
	if sentBytes != fileSize {
		f.Fatalf("the last progress report was %d bytes, expected %d", sentBytes, fileSize)
	}
	f.requireNoError(f.store.Publish(f.Context(), staged))

	reader, err := f.store.Open(f.Context(), f.requireListing(f.store, "", "large")[0])
	f.requireNoError(err)
	defer reader.Close()
	buffer := make([]byte, fileSize)
	n, err := reader.ReadAt(buffer, readOffset)
	f.requireErrorIs(err, io.EOF)
	if !bytes.Equal(buffer[:n], data[readOffset:]) {
		f.Fatalf("the %d bytes at offset %d differ from the file", n, readOffset)
	}
}

func testAbort(f fixture) {
	staged := f.stageFile("a", []byte("rows"))
	f.requireNoError(f.store.Abort(f.Context(), staged))
	f.requireNoError(f.store.Abort(f.Context(), staged))
	f.requireErrorIs(f.store.Publish(f.Context(), staged), upload.ErrUploadGone)
	f.requireListing(f.store, "")
}

func testCancelledStage(f fixture) {
	ctx, cancel := context.WithCancel(f.Context())
	defer cancel()
	path := f.writeTempFile([]byte("rows"))
	options := upload.StageOptions{Started: func(upload.Staged) error {
		cancel()
		return nil
	}}
	_, err := f.store.Stage(ctx, "a", path, options)
	f.requireErrorIs(err, context.Canceled)
	_, err = os.Stat(path)
	f.requireErrorIs(err, os.ErrNotExist)
	f.requireListing(f.store, "")
}

func testConcurrentPublishAndAbort(f fixture) {
	const roundCount = 20
	for round := range roundCount {
		staged := f.stageFile(strconv.Itoa(round), []byte("rows"))
		var group sync.WaitGroup
		group.Go(func() { _ = f.store.Publish(f.Context(), staged) })
		f.requireNoError(f.store.Abort(f.Context(), staged))
		group.Wait()

		data, _, getErr := f.store.Get(f.Context(), staged.Key)
		publishErr := f.store.Publish(f.Context(), staged)
		isPublished := getErr == nil && string(data) == "rows" && publishErr == nil
		isAborted := getErr != nil && errors.Is(publishErr, upload.ErrUploadGone)
		if !isPublished && !isAborted {
			f.Fatalf("Get returned %q and %v, but a later Publish returned %v", data, getErr, publishErr)
		}
	}
}

func testPublishAfterDelete(f fixture) {
	staged := f.stageFile("a", []byte("rows"))
	f.requireNoError(f.store.Publish(f.Context(), staged))
	f.requireNoError(f.store.Delete(f.Context(), "a", "missing key"))
	_ = f.store.Publish(f.Context(), staged) // S3 may report success for an upload that it completed earlier.
	f.requireListing(f.store, "")
}

func testConcurrentConditionalPuts(f fixture) {
	const (
		key         = "head"
		roundCount  = 4
		writerCount = 8
	)
	_, _, err := f.store.Get(f.Context(), key)
	f.requireErrorIs(err, upload.ErrNotFound)
	_, err = f.store.Put(f.Context(), key, []byte("x"), upload.IfMatch("1"))
	f.requireErrorIs(err, upload.ErrPrecondition)

	condition := upload.IfAbsent()
	for round := range roundCount {
		var successCount atomic.Int32
		var group sync.WaitGroup
		for writer := range writerCount {
			group.Go(func() {
				_, err := f.store.Put(f.Context(), key, fmt.Append(nil, round, writer), condition)
				if err == nil {
					successCount.Add(1)
				} else if !errors.Is(err, upload.ErrPrecondition) {
					f.Error(err)
				}
			})
		}
		group.Wait()
		_, version, err := f.store.Get(f.Context(), key)
		f.requireNoError(err)
		if successCount.Load() != 1 {
			f.Fatalf("%d writes succeeded in round %d, expected 1", successCount.Load(), round)
		}
		condition = upload.IfMatch(version)
	}
}

func testReadOfReplacedObject(f fixture) {
	const oldContent = "old"
	f.putObject(f.store, "a", oldContent)
	listed := f.requireListing(f.store, "", "a")[0]
	object, err := f.store.Stat(f.Context(), "a")
	if err != nil || object.Version != listed.Version || object.Size != int64(len(oldContent)) {
		f.Fatalf("Stat returned %v and %v, but List returned %v", object, err, listed)
	}
	_, err = f.store.Stat(f.Context(), "b")
	f.requireErrorIs(err, upload.ErrNotFound)

	f.putObject(f.store, "a", "newer")
	reader, err := f.store.Open(f.Context(), listed)
	if err == nil {
		defer reader.Close()
		_, err = reader.ReadAt(make([]byte, len(oldContent)), 0)
	}
	f.requireErrorIs(err, upload.ErrChanged)
}

func testRootIsolation(f fixture) {
	// The name of the store's directory is a prefix of the sibling's.
	siblingStore := f.openStore("t2")
	defer siblingStore.Close()
	f.putObject(siblingStore, "a", "outside")
	for _, key := range []string{"a", "b/1", "b/2", "bc"} {
		f.putObject(f.store, key, "inside")
	}
	f.requireListing(f.store, "b/", "b/1", "b/2")
	f.requireErrorIs(f.store.Delete(f.Context(), "../t2/a", "a", "b/1"), upload.ErrInvalidKey)
	_, err := f.store.Put(f.Context(), "../t2/b", nil, upload.Condition{})
	f.requireErrorIs(err, upload.ErrInvalidKey)
	f.requireListing(f.store, "", "b/2", "bc")
	f.requireListing(siblingStore, "", "a")
}
