// Command generate writes one of the benchmark's CSV shapes to stdout:
//
//	go run ./bench/generate -shape wide -seed 7 -size 150 >wide.csv
package main

import (
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/s3hive/s3hive/bench/shape"
)

func main() {
	name := flag.String("shape", "mixed", "one of "+strings.Join(shape.ListNames(), ", "))
	seed := flag.Uint64("seed", 1, "seed of the data")
	size := flag.Float64("size", 150, "size in MB")
	flag.Parse()
	if _, err := shape.Write(os.Stdout, *name, *seed, int64(*size*1e6)); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}
