package upload

import "fmt"

// FormatVersion returns the object's version and size as one string, which changes when its content does.
// Ledgers and crawl states store it, so its format is fixed.
func (o Object) FormatVersion() string { return fmt.Sprint(o.Version, "/", o.Size) }
