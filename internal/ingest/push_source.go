package ingest

import (
	"cmp"

	"github.com/s3hive/s3hive/convert"
	"github.com/s3hive/s3hive/internal/source"
)

// pushSource is a source with what a push knows about it. Each selected sheet of a workbook is one pushSource.
type pushSource struct {
	*source.Source
	// explicitName is PushOptions.SourceName.
	explicitName string
	// readOptionsHash is that of the reading options, with sheetSelector as their only sheet.
	readOptionsHash string
	// sheetSelector is the value of --sheet that applies to the source, or "".
	sheetSelector string
	// workbook is nil until loadWorkbook has found one.
	workbook *convert.Workbook
	// rowCount is set by the conversion.
	rowCount int64
}

// getRecordName returns the name of the source's record. That of an unnamed stream is "" until it is hashed.
func (s *pushSource) getRecordName() string { return cmp.Or(s.explicitName, s.GetIdentity()) }

// getDisplayName returns the name of the source in messages, which includes the sheet if the workbook was split.
func (s *pushSource) getDisplayName() string {
	if s.Sheet == "" {
		return s.Name
	}
	return convert.FormatSheetName(s.Name, cmp.Or(s.SheetName, s.Sheet))
}

// unwrapSources returns the source.Source of each of sources.
func unwrapSources(sources []*pushSource) []*source.Source {
	unwrapped := make([]*source.Source, len(sources))
	for i, src := range sources {
		unwrapped[i] = src.Source
	}
	return unwrapped
}
