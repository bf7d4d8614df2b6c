package xlsx

import (
	"fmt"
	"strings"
	"testing"
)

// describeChildren scans document, and returns "name(id)=text;" for each child of its root, and the scanner's error.
func describeChildren(document string) (string, error) {
	s := newXMLScanner(strings.NewReader(document))
	s.nextChild(0)
	var description strings.Builder
	for s.nextChild(1) {
		fmt.Fprintf(&description, "%s(%s)=", s.name, s.getAttribute("id"))
		fmt.Fprintf(&description, "%s;", s.appendText(nil))
	}
	return description.String(), s.err
}

func TestXMLScannerReadsChildren(t *testing.T) {
	longText := strings.Repeat("x", 2*readBufferSize)
	for _, test := range []struct{ name, children, expected string }{
		{"self-closing elements", `<a/> <b id="1" />`, "a()=;b(1)=;"},
		{"namespace prefixes", `<x:a xmlns:x="u" r:id="1">t</x:a>`, "a(1)=t;"},
		{"attribute syntax", "<a\n grid=\"0\" id = '\">&amp;'/>", `a(">&)=;`},
		{"descendants", `<a>p<b>q<c/></b>r</a><d/>`, "a()=pqr;d()=;"},
		{"entities", `<a>&lt;&gt;&amp;&quot;&apos;&#233;&#x1F600;</a>`, `a()=<>&"'é😀;`},
		{"line terminators", "<a>p\r\nq\rr&#13;</a>", "a()=p\nq\nr\r;"},
		{"CDATA", `<a>p<![CDATA[<b>&amp;]>]]></a>`, "a()=p<b>&amp;]>;"},
		{"comments", `<!-- <b> " --><a>p<!-- > -->q<?x y?></a>`, "a()=pq;"},
		{"text longer than the buffer", "<a>" + longText + "</a>", "a()=" + longText + ";"},
	} {
		t.Run(test.name, func(t *testing.T) {
			actual, err := describeChildren(`<?xml version="1.0"?><root>` + test.children + "</root>")
			if err != nil || actual != test.expected {
				t.Errorf("children are %.100q, %v, expected %.100q", actual, err, test.expected)
			}
		})
	}
}

func TestXMLScannerReportsErrors(t *testing.T) {
	for document, expected := range map[string]string{
		`<root><a>text`:                "unexpected EOF",
		`<root><a id="1></a></root>`:   "unexpected EOF",
		`<root><a>&nbsp;</a></root>`:   "not an XML entity",
		`<root><a>&amp</a></root>`:     "not an XML entity",
		`<root><a>&#xD800;</a></root>`: "not an XML entity",
	} {
		if _, err := describeChildren(document); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: error is %v, expected %q", document, err, expected)
		}
	}
}
