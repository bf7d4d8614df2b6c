//go:build e2e

package s3_test

import (
	"crypto/rand"
	"os"
	"testing"

	"github.com/s3hive/s3hive/upload"
	"github.com/s3hive/s3hive/upload/s3"
	"github.com/s3hive/s3hive/upload/uploadtest"
)

func TestContract(t *testing.T) {
	if os.Getenv("STACK_TRINO_URL") == "" {
		t.Fatal(`the stack's settings are missing: run "make e2e"`)
	}
	uploadtest.RunContract(t, func(t *testing.T) uploadtest.Opener {
		root := "s3://lake/contract/" + rand.Text() + "/"
		return func(directory string) upload.Store {
			return openStore(t, root+directory, s3.Options{EndpointURL: os.Getenv("AWS_ENDPOINT_URL_S3")})
		}
	})
}
