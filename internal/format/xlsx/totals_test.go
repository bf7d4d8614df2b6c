package xlsx

import "testing"

func TestAggregatesCellsAbove(t *testing.T) {
	const column, line = 1, 10 // The formula is in B10.
	for formula, expected := range map[string]bool{
		"SUM(B2:B9)":                  true,
		"round(average($A$2:$C$9),2)": true,
		"SUBTOTAL(109,Sales[Amount])": true,
		"SUM(A2:A9)":                  false,
		"SUM(B2:B11)":                 false,
		"SUM(A10:C10)":                false,
		"SUM(Other!B2:B9)":            false,
		"SUM(Sales[@Amount])":         false,
		"VLOOKUP(A10,B2:B9,1)":        false,
		"B8+B9":                       false,
	} {
		if actual := new(totalDetector).aggregatesCellsAbove([]byte(formula), "", column, line); actual != expected {
			t.Errorf("%s in B10: result is %t, expected %t", formula, actual, expected)
		}
	}
}

func TestSharedFormulaMovesOnlyRelativeRanges(t *testing.T) {
	for formula, expected := range map[string]bool{"SUM(B2:B9)": true, "SUM($B2:$B9)": false} {
		var detector totalDetector
		detector.aggregatesCellsAbove([]byte(formula), "0", 1, 10)
		if actual := detector.aggregatesCellsAbove(nil, "0", 2, 10); actual != expected {
			t.Errorf("%s shared from B10 to C10: result is %t, expected %t", formula, actual, expected)
		}
	}
}

func TestColumnLetters(t *testing.T) {
	for letters, number := range map[string]int{"A": 1, "Z": 26, "AA": 27, "AZ": 52, "ZZ": 702, "XFD": 16384} {
		if actual := formatColumn(number); actual != letters {
			t.Errorf("formatColumn(%d) = %s, expected %s", number, actual, letters)
		}
		if column, rest := cutColumn([]byte(letters + "12")); column != number-1 || string(rest) != "12" {
			t.Errorf("cutColumn(%s12) = %d, %s, expected %d, 12", letters, column, rest, number-1)
		}
	}
}
