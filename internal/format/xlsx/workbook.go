package xlsx

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/s3hive/s3hive/internal/content"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/format"
)

// maxMetadataPartSize limits the parts that list sheets or relationships, because those lists are kept in memory.
const maxMetadataPartSize = 32 << 20

// workbook is an opened .xlsx file, with the data that its sheets share.
type workbook struct {
	*archive
	data          content.ReaderAtCloser
	sheets        []sheetInfo
	uses1904Epoch bool

	// These names are "" if the workbook has no such part.
	stylesPartName, sharedStringsPartName string

	// readCellDependencies fills these fields.
	numberFormats []numberFormat // It is indexed by cell style.
	sharedStrings *sharedStrings
}

// sheetInfo is an entry in the workbook's list of sheets.
type sheetInfo struct {
	name     string
	partName string // It is "" for a chart or a macro sheet.
	isHidden bool
}

// relationship is a reference from one part to another.
type relationship struct {
	kind     string // It is the last segment of the type's URI, which strict and transitional OOXML share.
	partName string
}

// relationships indexes the relationships of one part.
type relationships struct {
	byID           map[string]relationship
	partNameByKind map[string]string // Of several parts of one kind, it has the last.
}

// readRelationships returns the relationships of the part partName, or of the package itself if partName is "".
// Relative targets are resolved against the directory of the part.
func (a *archive) readRelationships(partName string) (relationships, error) {
	result := relationships{byID: map[string]relationship{}, partNameByKind: map[string]string{}}
	directory, baseName := path.Split(partName)
	err := a.walkPart(directory+"_rels/"+baseName+".rels", maxMetadataPartSize, func(s *xmlScanner) {
		kind := path.Base(s.getAttribute("Type"))
		target := strings.ReplaceAll(s.getAttribute("Target"), `\`, "/")
		if !path.IsAbs(target) {
			target = path.Join(directory, target)
		}
		result.byID[s.getAttribute("Id")] = relationship{kind: kind, partName: target}
		result.partNameByKind[kind] = target
	})
	return result, err
}

// openWorkbook opens the workbook in source, and reads its list of sheets. name identifies the file in errors, and
// tempDir receives the shared strings that do not fit in memory. The caller must close the workbook.
func openWorkbook(ctx context.Context, name string, source content.Content, tempDir string) (*workbook, error) {
	size, _, err := source.Size(ctx, content.UntilEOF)
	if err != nil {
		return nil, err
	}
	if size == 0 {
		return nil, newEmptyError(name)
	}
	data, err := source.Open(ctx)
	if err != nil {
		return nil, err
	}

	w := &workbook{data: data, sharedStrings: newSharedStrings(tempDir, sharedStringsMemoryLimit)}
	w.archive, err = openArchive(ctx, name, data, size, source.IsRemote())
	if err != nil {
		w.Close()
		return nil, err
	}
	if err := w.readMetadata(); err != nil {
		w.Close()
		return nil, w.classifyError(err, 0)
	}
	return w, nil
}

// Close closes the source, and deletes the temporary files of the shared strings.
func (w *workbook) Close() {
	w.sharedStrings.Close()
	w.data.Close()
}

// newEmptyError returns the error, which wraps format.ErrEmpty, for the workbook with the given name that has no rows.
func newEmptyError(name string) error {
	return fault.BadData("%w", format.ErrEmpty).At(name, 0).WithHint("check the program that wrote it, and --sheet")
}

// readMetadata sets the list of sheets, the date system, and the names of the styles and shared strings parts.
// It is an error if the workbook has no sheet.
func (w *workbook) readMetadata() error {
	packageRelationships, err := w.readRelationships("")
	if err != nil {
		return err
	}
	workbookPartName := packageRelationships.partNameByKind["officeDocument"]
	workbookRelationships, err := w.readRelationships(workbookPartName)
	if err != nil {
		return err
	}
	w.stylesPartName = workbookRelationships.partNameByKind["styles"]
	w.sharedStringsPartName = workbookRelationships.partNameByKind["sharedStrings"]

	err = w.walkPart(workbookPartName, maxMetadataPartSize, func(s *xmlScanner) {
		if s.isElement("workbookPr") {
			w.uses1904Epoch = isTrue(s.getAttribute("date1904"))
		} else if s.isElement("sheets") {
			w.parseSheetList(s, workbookRelationships.byID)
		}
	})
	if err != nil {
		return err
	}
	if len(w.sheets) == 0 {
		return errors.New("it has no sheets")
	}
	return nil
}

// parseSheetList appends the children of the current <sheets> element to w.sheets.
// A visible sheet whose ID is not in relationshipsByID is an error.
func (w *workbook) parseSheetList(s *xmlScanner, relationshipsByID map[string]relationship) {
	for depth := s.depth; s.nextChild(depth); {
		state := s.getAttribute("state")
		sheet := sheetInfo{
			name:     string(decodeEscapes([]byte(s.getAttribute("name")))),
			isHidden: state != "" && state != "visible",
		}
		target, found := relationshipsByID[s.getAttribute("id")]
		if target.kind == "worksheet" {
			sheet.partName = target.partName
		} else if !found && !sheet.isHidden {
			s.setError(fmt.Errorf("the sheet %s is missing", fault.Quote(sheet.name)))
		}
		w.sheets = append(w.sheets, sheet)
	}
}

// readCellDependencies reads the number formats and the shared strings. It must be called before readRows.
func (w *workbook) readCellDependencies() error {
	if w.stylesPartName != "" {
		formats, err := readNumberFormats(w.archive, w.stylesPartName)
		if err != nil {
			return w.classifyError(err, 0)
		}
		w.numberFormats = formats
	}
	// Some programs declare a shared strings part, but omit it if it would be empty.
	if w.getPart(w.sharedStringsPartName) != nil {
		if err := w.sharedStrings.readPart(w.archive, w.sharedStringsPartName); err != nil {
			return w.classifyError(err, 0)
		}
	}
	return nil
}
