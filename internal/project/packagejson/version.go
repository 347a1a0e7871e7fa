package packagejson

import (
	"cmp"
	"strconv"
	"strings"
)

// typeScriptVersion is the release whose choice among a package's declaration files we make.
var typeScriptVersion = [...]int{5, 9, 3}

// AdmitsTypeScript reports whether a range such as ">=4.2 <6 || *" holds the TypeScript version that we stand in for.
func AdmitsTypeScript(versions string) bool {
	for alternative := range strings.SplitSeq(versions, "||") {
		admitted, operator := true, ""
		for field := range strings.FieldsSeq(alternative) {
			version := strings.TrimLeft(field, "<>=~^")
			operator += field[:len(field)-len(version)]
			if version != "" {
				admitted = admitted && satisfies(operator, version)
				operator = ""
			}
		}
		if admitted {
			return true
		}
	}
	return false
}

// satisfies compares only the parts that version spells out, so "<=5.9" holds 5.9.3.
func satisfies(operator, version string) bool {
	order, firstDifference := 0, 0
	for i, part := range strings.SplitN(version, ".", len(typeScriptVersion)) {
		number, err := strconv.Atoi(part)
		if err != nil {
			break
		}
		if order = cmp.Compare(typeScriptVersion[i], number); order != 0 {
			firstDifference = i
			break
		}
	}
	switch operator {
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case ">":
		return order > 0
	case ">=":
		return order >= 0
	case "^":
		return order == 0 || order > 0 && firstDifference > 0
	case "~":
		return order == 0 || order > 0 && firstDifference > 1
	}
	return order == 0
}
