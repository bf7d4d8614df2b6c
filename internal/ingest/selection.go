package ingest

import (
	"context"
	"errors"
	"slices"

	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/table"
)

const alreadyPushedReason = "it is in the table already"

// sourceSelection says which sources of a push are written, and which records of earlier pushes they replace.
type sourceSelection struct {
	toWrite []*pushSource
	skipped []SkippedSource
	// earlierRecords are the records of earlier pushes of each source.
	earlierRecords map[*pushSource][]table.SourceRecord
	// replacedRecords are the records to remove, by the source that replaces them.
	replacedRecords map[*pushSource][]table.SourceRecord
	// existingRecords hold the rows of the sources that are skipped because the table has them.
	existingRecords []table.SourceRecord
	// existingSources has the source of each of existingRecords, by the record's ID.
	existingSources map[string]*pushSource
	warnings        []string
}

// newSelection finds the records of the push's sources, and selects nothing yet.
func (p *pushPlanner) newSelection(ctx context.Context, base table.Snapshot) (*sourceSelection, error) {
	earlierRecords, err := p.findEarlierRecords(ctx, base)
	if err != nil {
		return nil, err
	}
	return &sourceSelection{
		earlierRecords:  earlierRecords,
		replacedRecords: map[*pushSource][]table.SourceRecord{},
		existingSources: map[string]*pushSource{},
	}, nil
}

func (s *sourceSelection) skipSource(src *pushSource, reason string) {
	s.skipped = append(s.skipped, SkippedSource{Source: src.getDisplayName(), Reason: reason})
}

// skipExistingSource skips a source whose rows the table holds under record.
func (s *sourceSelection) skipExistingSource(src *pushSource, record table.SourceRecord, reason string) {
	s.skipSource(src, reason)
	s.existingRecords = append(s.existingRecords, record)
	s.existingSources[record.ID] = src
}

// skipNewEmptySources is for a push in which every source of toWrite is empty. It keeps only those that replace rows.
func (s *sourceSelection) skipNewEmptySources() {
	var replacingSources []*pushSource
	for _, src := range s.toWrite {
		if s.replacedRecords[src] == nil {
			s.skipSource(src, "it is empty")
		} else {
			replacingSources = append(replacingSources, src)
		}
	}
	s.toWrite = replacingSources
}

// selectSources applies the push's mode to the records of base.
func (p *pushPlanner) selectSources(ctx context.Context, base table.Snapshot, fileLayout *layout) (*sourceSelection, error) {
	switch {
	case !p.destination.Table.TracksSources():
		return &sourceSelection{toWrite: p.sources}, nil
	case p.options.Mode.isOverwrite():
		return p.selectSourcesForOverwrite(ctx, base, fileLayout)
	case p.options.Mode == Create:
		return p.selectSourcesForCreate(ctx, base)
	}
	return p.selectSourcesForAppend(ctx, base)
}

// selectSourcesForCreate is selectSourcesForAppend for a table without data. If the table has data, it accepts only the
// rerun of a create that committed all its sources but did not end.
func (p *pushPlanner) selectSourcesForCreate(ctx context.Context, base table.Snapshot) (*sourceSelection, error) {
	notEmptyErr := p.checkTableIsEmpty(ctx, base)
	if notEmptyErr == nil {
		return p.selectSourcesForAppend(ctx, base)
	}
	if !p.isRerun || !errors.Is(notEmptyErr, fault.ErrConflict) {
		return nil, notEmptyErr
	}
	selection, err := p.selectSourcesForAppend(ctx, base)
	if err != nil || len(selection.toWrite) > 0 {
		return nil, notEmptyErr
	}
	return selection, nil
}

// checkTableIsEmpty returns a conflict if the table has rows from s3hive or files from another tool.
func (p *pushPlanner) checkTableIsEmpty(ctx context.Context, base table.Snapshot) error {
	records, err := base.FindSources(ctx, table.SourceQuery{All: true})
	if err != nil {
		return err
	}
	hasData := slices.ContainsFunc(records, func(record table.SourceRecord) bool { return record.CountLiveRows() > 0 })
	if !hasData {
		untrackedFiles, err := base.ListUntrackedFiles(ctx, nil)
		if err != nil || len(untrackedFiles) == 0 {
			return err
		}
	}
	return fault.Conflict("table %s already has data in %s", p.destination.Name, p.destination.Location).
		WithHint("--mode append adds to it, and --mode overwrite replaces it")
}

// selectSourcesForAppend decides about each source by its name and, once it is hashed, by its content.
func (p *pushPlanner) selectSourcesForAppend(ctx context.Context, base table.Snapshot) (*sourceSelection, error) {
	selection, err := p.newSelection(ctx, base)
	if err != nil {
		return nil, err
	}
	var identicalRecords []table.SourceRecord
	for src, records := range selection.earlierRecords {
		for _, record := range records {
			if p.isIdenticalRecord(src, record) {
				identicalRecords = append(identicalRecords, record)
			}
		}
	}
	missingFiles, err := findMissingFiles(ctx, base, identicalRecords)
	if err != nil {
		return nil, err
	}
	for _, src := range p.sources {
		if err := p.selectSourceByName(selection, src, missingFiles); err != nil {
			return nil, err
		}
	}
	return selection, p.resolveDuplicateContent(ctx, base, selection)
}

// selectSourceByName adds src to selection according to the records with its name. missingFiles is the result of
// findMissingFiles for the records that are identical to their source.
func (p *pushPlanner) selectSourceByName(selection *sourceSelection, src *pushSource, missingFiles map[string]string) error {
	records := selection.earlierRecords[src]
	intactIndex := slices.IndexFunc(records, func(record table.SourceRecord) bool {
		return p.isIdenticalRecord(src, record) && missingFiles[record.ID] == ""
	})
	switch {
	case intactIndex >= 0:
		selection.skipExistingSource(src, records[intactIndex], alreadyPushedReason)
		if p.options.OnConflict == Replace && len(records) > 1 {
			selection.replacedRecords[src] = slices.Concat(records[:intactIndex], records[intactIndex+1:])
		}
	case len(records) == 0 || p.options.OnConflict == Keep:
		selection.toWrite = append(selection.toWrite, src)
	case src.matchSheet(records[0]) == unknownSheet:
		return newUnknownSheetError(src, records[0])
	case p.options.OnConflict == Skip:
		selection.skipSource(src, "it differs from what was pushed under its name")
	case p.options.OnConflict == Replace:
		selection.toWrite = append(selection.toWrite, src)
		selection.replacedRecords[src] = records
	default:
		lastRecord := records[len(records)-1]
		return newChangedSourceError(src, lastRecord, missingFiles[lastRecord.ID])
	}
	return nil
}

// newChangedSourceError returns the conflict between src and its record. missingFile is one of the record's, or "".
func newChangedSourceError(src *pushSource, record table.SourceRecord, missingFile string) error {
	if missingFile != "" {
		return fault.Conflict("it was pushed before, and the file %s with some of its rows is missing", fault.Quote(missingFile)).
			At(src.getDisplayName(), 0).
			WithHint("--on-conflict replace writes its rows again, and --on-conflict skip leaves the table as it is")
	}
	difference := "has changed since"
	if record.ContentHash == src.ContentHash {
		difference = "was read with other options or key=value directories when"
	}
	return fault.Conflict("it %s it was pushed in commit %d", difference, record.CommitID).
		At(src.getDisplayName(), 0).
		WithHint("--on-conflict replace overwrites its rows, --on-conflict keep adds them too, and --on-conflict skip omits it")
}
