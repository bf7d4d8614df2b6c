package upload_test

import (
	"errors"
	"testing"

	"github.com/s3hive/s3hive/upload"
)

func TestCheckKeyAndPrefix(t *testing.T) {
	for _, test := range []struct {
		text                      string
		isValidKey, isValidPrefix bool
	}{
		{"a", true, true},
		{"k=v/.a..b", true, true},
		{"a//b", true, true},
		{"", false, true},
		{"a/", false, true},
		{"a/..", false, true}, // a prefix of "a/..b"
		{".", false, true},
		{"/a", false, false},
		{"../a", false, false},
		{"a/./b", false, false},
		{"a/../", false, false},
	} {
		if err := upload.CheckKey(test.text); errors.Is(err, upload.ErrInvalidKey) == test.isValidKey {
			t.Errorf("CheckKey(%q) = %v", test.text, err)
		}
		if err := upload.CheckPrefix(test.text); errors.Is(err, upload.ErrInvalidKey) == test.isValidPrefix {
			t.Errorf("CheckPrefix(%q) = %v", test.text, err)
		}
	}
}
