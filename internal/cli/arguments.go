package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"sap-mcp/internal/bom"
)

const maxValueFileMiB = 8

// parseArguments reads key=value pairs. Values stay text: the tools know which
// of them are numbers, booleans and lists.
func parseArguments(pairs []string) (map[string]string, error) {
	arguments := map[string]string{}
	for _, pair := range pairs {
		key, value, ok := strings.Cut(pair, "=")
		if !ok || key == "" {
			return nil, usageError{fmt.Errorf("the argument %q is not key=value; put quotes around a value with spaces", pair)}
		}
		if _, repeated := arguments[key]; repeated {
			return nil, usageError{fmt.Errorf("the argument %s is given twice; write a list as %[1]s=A,B", key)}
		}
		value, marked := strings.CutPrefix(value, "@")
		if marked && !strings.HasPrefix(value, "@") {
			var err error
			if value, err = readValue(value); err != nil {
				return nil, fmt.Errorf("argument %s: %w", key, err)
			}
		}
		arguments[key] = value
	}
	return arguments, nil
}

func readValue(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("%w; @ names a file, so write @@ for a value that starts with @", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxValueFileMiB<<20+1))
	if err != nil {
		return "", err
	}
	if len(data) > maxValueFileMiB<<20 {
		return "", fmt.Errorf("%s is larger than the limit of %d MiB", path, maxValueFileMiB)
	}
	text := bom.Decode(data)
	if !utf8.Valid(text) {
		return "", fmt.Errorf("%s is not UTF-8 text, probably ANSI (Windows-1252): save it as UTF-8", path)
	}
	return string(text), nil
}
