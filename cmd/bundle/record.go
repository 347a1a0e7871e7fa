package main

import (
	"strconv"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/sfc"
)

// appendRecord appends a file's line of "compile --json". Through encoding/json, printing would take about as long
// as parsing.
func appendRecord(line []byte, file string, result *sfc.Result) []byte {
	line = js.AppendQuoted(append(line, `{"file":`...), file)
	line = js.AppendQuoted(append(line, `,"code":`...), result.Code)
	line = js.AppendQuoted(append(line, `,"lang":`...), result.Lang)
	line = append(line, `,"styles":[`...)
	for i := range result.Styles {
		if style := &result.Styles[i]; style.Compiled {
			line = js.AppendQuoted(js.AppendComma(line), style.CSS)
		} else {
			line = append(js.AppendComma(line), "null"...)
		}
	}
	line = appendProblems(append(line, `],"errors":[`...), result.Diagnostics, false)
	line = appendProblems(append(line, `],"warnings":[`...), result.Diagnostics, true)
	return append(line, "]}\n"...)
}

func appendProblems(line []byte, problems diag.List, warnings bool) []byte {
	for _, problem := range problems {
		if problem.Warning != warnings {
			continue
		}
		line = js.AppendQuoted(append(js.AppendComma(line), `{"text":`...), problem.Message)
		if problem.Code != "" {
			line = js.AppendQuoted(append(line, `,"code":`...), string(problem.Code))
		}
		if problem.File != nil {
			at := problem.File.Position(problem.Start)
			line = js.AppendQuoted(append(line, `,"file":`...), shortPath(problem.File.Name))
			line = strconv.AppendInt(append(line, `,"line":`...), int64(at.Line), 10)
			line = strconv.AppendInt(append(line, `,"column":`...), int64(at.Column), 10)
			line = strconv.AppendInt(append(line, `,"length":`...), int64(problem.End-problem.Start), 10)
		}
		line = append(line, '}')
	}
	return line
}
