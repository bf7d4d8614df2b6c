package staging

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/s3hive/s3hive/internal/jsonstore"
	"github.com/s3hive/s3hive/internal/parallel"
	"github.com/s3hive/s3hive/upload"
)

const intentKeyPrefix = upload.ReservedDirectory + "/_intents/_"

// intentTimeout is the age at which any run aborts the uploads of another. If that run is alive, it stages them again.
const intentTimeout = 7 * 24 * time.Hour

// Intent lists the uploads of a run that has not ended. Its JSON form is part of ledger format 1.
type Intent struct {
	Format int    `json:"format"`
	RunID  string `json:"run"`
	// CommandHash is the same for each run of one command.
	CommandHash string          `json:"command"`
	Host        string          `json:"host"`
	Started     time.Time       `json:"started"`
	Uploads     []upload.Staged `json:"uploads"`
}

// ListIntents returns the intents in store, the oldest first. Their runs may be alive or killed.
func ListIntents(ctx context.Context, store upload.Store) ([]Intent, error) {
	var keys []string
	for object, err := range store.List(ctx, intentKeyPrefix) {
		if err != nil {
			return nil, err
		}
		keys = append(keys, object.Key)
	}
	var mutex sync.Mutex
	var intents []Intent
	err := parallel.ForEach(keys, func(key string) error {
		intent, _, err := jsonstore.Read[Intent](ctx, store, key)
		if intent == nil || key != intentKeyPrefix+intent.RunID {
			return err
		}
		mutex.Lock()
		defer mutex.Unlock()
		intents = append(intents, *intent)
		return nil
	})
	slices.SortFunc(intents, func(a, b Intent) int { return a.Started.Compare(b.Started) })
	return intents, err
}

// DeleteStaleIntents aborts the uploads of each intent that has commandHash or is older than a week, and deletes that
// intent. It returns the number of the other intents. One failure does not stop the rest.
//
// Call it only after pending commits were recovered, because those publish the uploads of killed runs.
func DeleteStaleIntents(
	ctx context.Context,
	store upload.Store,
	intents []Intent,
	commandHash string,
) (remainingCount int, err error) {
	var errs []error
	for _, intent := range intents {
		if intent.CommandHash != commandHash && time.Since(intent.Started) < intentTimeout {
			remainingCount++
			continue
		}
		if err := AbortUploads(ctx, store, intent.Uploads); err != nil {
			errs = append(errs, err)
			continue
		}
		errs = append(errs, store.Delete(ctx, intentKeyPrefix+intent.RunID))
	}
	if sweeper, ok := store.(upload.Sweeper); ok {
		errs = append(errs, sweeper.Sweep(intentTimeout))
	}
	return remainingCount, errors.Join(errs...)
}

// Journal writes the intent of one run. It writes nothing before the first upload.
type Journal struct {
	store upload.Store

	mutex     sync.Mutex
	intent    Intent
	lastWrite time.Time
}

// NewJournal returns the journal of the run runID, for Stager.SetJournal.
func NewJournal(store upload.Store, runID, commandHash string) *Journal {
	host, _ := os.Hostname() // The name is only shown by s3hive status.
	intent := Intent{Format: jsonstore.Format, RunID: runID, CommandHash: commandHash, Host: host, Started: time.Now().UTC()}
	return &Journal{store: store, intent: intent}
}

// addUpload adds started to the intent and writes it. Each write holds all uploads, so after the first few it writes
// at most once a second. It is safe for concurrent use.
func (j *Journal) addUpload(ctx context.Context, started upload.Staged) error {
	const maxImmediateWrites = 16
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.intent.Uploads = append(j.intent.Uploads, started)
	if len(j.intent.Uploads) > maxImmediateWrites && time.Since(j.lastWrite) < time.Second {
		return nil
	}
	data, err := json.Marshal(j.intent)
	if err != nil {
		return err
	}
	j.lastWrite = time.Now()
	_, err = j.store.Put(ctx, intentKeyPrefix+j.intent.RunID, data, upload.Condition{})
	return err
}

// HasIntent reports whether the run has written its intent. Call it once the uploads have ended.
func (j *Journal) HasIntent() bool { return !j.lastWrite.IsZero() }

// DeleteIntent deletes the run's intent, if it has one, even if ctx has ended.
func (j *Journal) DeleteIntent(ctx context.Context) error {
	if !j.HasIntent() {
		return nil
	}
	ctx, cancel := upload.WithGracePeriod(ctx)
	defer cancel()
	return j.store.Delete(ctx, intentKeyPrefix+j.intent.RunID)
}
