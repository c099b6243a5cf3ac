package awswire

import (
	"bytes"
	"encoding/xml"
	"maps"
	"slices"

	"github.com/soaksim/soaksim/fakecloud/internal/jsonvalue"
)

// mapEntry is the element that holds one key of a map, and its value.
const mapEntry = "entry"

// An element is any element of a request.
type element struct {
	XMLName  xml.Name
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

// decodeXML returns the children of a document's root element.
func decodeXML(body []byte) (jsonvalue.Object, error) {
	var root element
	err := xml.Unmarshal(body, &root)
	return root.members(), err
}

func (e element) members() jsonvalue.Object {
	o := jsonvalue.Object{}
	for _, child := range e.Children {
		var value any = child.Text
		if len(child.Children) > 0 {
			value = child.members()
		}
		if earlier, repeats := o[child.XMLName.Local]; repeats {
			value = append(jsonvalue.Items(earlier), value)
		}
		o[child.XMLName.Local] = value
	}
	return o
}

func encodeXML(document jsonvalue.Object) []byte {
	var out bytes.Buffer
	writeMembers(&out, document)
	return out.Bytes()
}

func writeMembers(out *bytes.Buffer, o jsonvalue.Object) {
	for _, name := range slices.Sorted(maps.Keys(o)) {
		items := jsonvalue.Items(o[name])
		if entries, isMap := o[name].(jsonvalue.Object); isMap && name == mapEntry {
			items = nil
			for _, key := range slices.Sorted(maps.Keys(entries)) {
				items = append(items, jsonvalue.Object{"key": key, "value": entries[key]})
			}
		}
		for _, item := range items {
			out.WriteString("<" + name + ">")
			if members, isObject := item.(jsonvalue.Object); isObject {
				writeMembers(out, members)
			} else {
				_ = xml.EscapeText(out, []byte(jsonvalue.Text(item))) // A bytes.Buffer cannot fail.
			}
			out.WriteString("</" + name + ">")
		}
	}
}
