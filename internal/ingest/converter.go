package ingest

import (
	"context"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/source"
	"github.com/s3hive/s3hive/internal/staging"
)

// Converter turns sources into staged data files.
type Converter interface {
	// ConvertSources stages the rows of request.Input. It adds each file to request.Stager, which aborts the uploads
	// of a conversion that fails or is not committed. If no source has a header, it returns convert.ErrEmpty.
	ConvertSources(ctx context.Context, request ConversionRequest) (*Conversion, error)

	// ListWarnings returns what went wrong, without failing it, in the cleanup of any call so far.
	ListWarnings() []string
}

// ConversionRequest is the work of one Converter call.
type ConversionRequest struct {
	// Input has only the sources to convert. Its Options.Target is nil if the sources decide the column types.
	Input        *source.Input
	WriteOptions convert.WriteOptions
	// IsNewSchema says that the push creates the table or replaces all of it.
	IsNewSchema bool

	Stager *staging.Stager
	Naming staging.Naming

	// ValidateColumns returns the error that the push would give after the conversion for a result with these columns.
	// A converter that knows the columns early may call it to fail before expensive work.
	ValidateColumns func(*convert.Result) error
}

// Conversion is the result of a Converter call. The runs of each file index the sources of the request's Input.
type Conversion struct {
	*convert.Result
	Files []*staging.File
}

// localConverter converts on this machine, and uploads each file while the next is written.
type localConverter struct{}

func (localConverter) ListWarnings() []string { return nil }

func (localConverter) ConvertSources(ctx context.Context, request ConversionRequest) (*Conversion, error) {
	var result *convert.Result
	files, err := request.Stager.StageConversion(ctx, request.Naming, func(ctx context.Context, sink convert.Sink) error {
		var err error
		result, err = request.Input.WriteFiles(ctx, request.WriteOptions, sink)
		return err
	})
	if err != nil {
		return nil, err
	}
	return &Conversion{Result: result, Files: files}, nil
}
