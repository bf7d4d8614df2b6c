// Command s3hive-lambda runs s3hive's commands in AWS Lambda, for S3 events or JSON requests.
// docs/lambda.md describes it.
package main

import (
	"os"
	_ "time/tzdata" // for --timezone, because the runtime image may have no time zone database

	"github.com/aws/aws-lambda-go/lambda"

	_ "github.com/s3hive/s3hive/internal/boot" // tunes the garbage collector
)

// version is set by the linker: -ldflags "-X main.version=1.2.3".
var version string

func main() {
	h := handler{configuredArgs: os.Getenv(argsVariable), sourcePrefix: os.Getenv(prefixVariable), log: os.Stderr}
	lambda.StartHandlerFunc(h.handleEvent)
}
