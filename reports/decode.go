package reports

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/soaksim/soaksim/result"
)

// A decodeError says what is wrong with a report.json, and where.
type decodeError struct {
	// offset is in bytes from the start of the text. It is 0 if the whole file is at fault.
	offset int64
	cause  string
}

// decodeReport parses and validates the text of a report.json.
func decodeReport(data []byte) (*result.Report, *decodeError) {
	// The version is checked first, since a newer format may give the other fields other types.
	var header struct {
		FormatVersion int `json:"formatVersion"`
	}
	if err := json.Unmarshal(data, &header); err != nil {
		return nil, explainJSONError(err)
	}
	if header.FormatVersion < 1 {
		return nil, &decodeError{cause: "not a soaksim report: it has no formatVersion of 1 or more"}
	}
	if header.FormatVersion > result.FormatVersion {
		return nil, &decodeError{
			offset: offsetOf(data, "formatVersion"),
			cause: fmt.Sprintf("formatVersion is %d, and this release reads up to %d: use a newer soaksim",
				header.FormatVersion, result.FormatVersion),
		}
	}
	var report result.Report
	if err := json.Unmarshal(data, &report); err != nil {
		return nil, explainJSONError(err)
	}
	if invalid := validate(&report); invalid != nil {
		return nil, &decodeError{offset: offsetOf(data, invalid.path...), cause: invalid.Error()}
	}
	upgrade(&report)
	return &report, nil
}

// explainJSONError rewords an error of json.Unmarshal without the names of Go types, and keeps its position.
func explainJSONError(err error) *decodeError {
	if syntaxErr, ok := errors.AsType[*json.SyntaxError](err); ok {
		// Offset counts the offending byte too.
		return &decodeError{offset: max(syntaxErr.Offset-1, 0), cause: "not valid JSON: " + syntaxErr.Error()}
	}
	typeErr, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return &decodeError{cause: err.Error()}
	}
	if typeErr.Field == "" {
		return &decodeError{offset: typeErr.Offset, cause: "not a soaksim report: it is a JSON " + typeErr.Value}
	}
	return &decodeError{offset: typeErr.Offset, cause: fmt.Sprintf("%s cannot be a JSON %s", typeErr.Field, typeErr.Value)}
}

// offsetOf returns the byte offset of the JSON value at a path of keys and indexes,
// such as "runs", "0", "seed". If that value is missing, it returns the offset of
// the last value on the path that is present.
func offsetOf(data []byte, path ...string) int64 {
	decoder := json.NewDecoder(bytes.NewReader(data))
	var offset int64
	for _, member := range path {
		opening, _ := decoder.Token()
		isObject := opening == json.Delim('{')
		isArray := opening == json.Delim('[')
		if !isObject && !isArray {
			break
		}
		if !skipToMember(decoder, isObject, member) {
			break
		}
		// The decoder stands before the punctuation and the space that precede the value.
		fromValue := bytes.TrimLeft(data[decoder.InputOffset():], ",: \t\r\n")
		offset = int64(len(data) - len(fromValue))
	}
	return offset
}

// skipToMember advances a decoder that has just opened an object or an array until
// its next value is the one with the wanted key or index. It reports whether there is one.
func skipToMember(decoder *json.Decoder, isObject bool, want string) bool {
	for index := 0; decoder.More(); index++ {
		key := json.Token(strconv.Itoa(index))
		if isObject {
			key, _ = decoder.Token()
		}
		if key == want {
			return true
		}
		var skipped json.RawMessage
		if err := decoder.Decode(&skipped); err != nil {
			return false
		}
	}
	return false
}
