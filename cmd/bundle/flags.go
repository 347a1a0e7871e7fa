package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// A flag is one option of a command. Flags are written as esbuild's are, which package flag cannot read.
type flag struct {
	// name ends in "=" for one with a value, in ":" for one with a key and a value, and in neither for a switch.
	name string
	set  func(value string) error // a switch alone gets "true"
}

func stringFlag(name string, to *string) flag {
	return flag{name + "=", func(value string) error {
		*to = value
		return nil
	}}
}

func listFlag(name string, to *[]string) flag {
	return flag{name + "=", func(value string) error {
		*to = append(*to, value)
		return nil
	}}
}

func switchFlag(name string, set func(on bool)) flag {
	return flag{name, func(value string) error {
		on, err := strconv.ParseBool(value)
		if err != nil {
			return errors.New("it takes true or false")
		}
		set(on)
		return nil
	}}
}

func boolFlag(name string, to *bool) flag {
	return switchFlag(name, func(on bool) { *to = on })
}

// A flagSet reads one command's arguments.
type flagSet struct {
	command string // as typed: "bundle compile"
	help    string
	flags   []flag

	// other, if set, takes the flags that are not ours, and returns errUnknownFlag for those that it does not know
	// either. otherNames are those that it knows, for suggestions. With it, Vite's spellings are read too.
	other      func(arg string) error
	otherNames string
}

var (
	errUnknownFlag = errors.New("unknown flag")
	errHelp        = errors.New("help wanted")
	errVersion     = errors.New("version wanted")
)

// parse sets the flags and returns the other arguments. Give its error to stop.
func (s *flagSet) parse(args []string) ([]string, error) {
	operands := make([]string, 0, len(args))
	for len(args) > 0 {
		arg := args[0]
		if args = args[1:]; s.other != nil {
			arg, args = fromVite(arg, args)
		}
		switch {
		case !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
			continue
		case arg == "--":
			return append(operands, args...), nil
		case arg == "--help" || arg == "-h":
			return nil, errHelp
		case arg == "--version":
			return nil, errVersion
		}
		if s.find(arg+"=") != nil {
			if len(args) == 0 || strings.HasPrefix(args[0], "-") {
				return nil, fmt.Errorf("%s needs a value, as in %[1]s=VALUE", arg)
			}
			arg, args = arg+"="+args[0], args[1:]
		}
		if err := s.set(arg); err != nil {
			return nil, err
		}
	}
	return operands, nil
}

func (s *flagSet) find(name string) *flag {
	if i := slices.IndexFunc(s.flags, func(f flag) bool { return f.name == name }); i >= 0 {
		return &s.flags[i]
	}
	return nil
}

func (s *flagSet) set(arg string) error {
	name, value := arg, "true"
	if i := strings.IndexAny(arg, "=:"); i >= 0 {
		name, value = arg[:i+1], arg[i+1:]
	}
	found := s.find(name)
	if found == nil {
		found = s.find(strings.TrimSuffix(name, "="))
	}
	if found != nil {
		if err := found.set(value); err != nil {
			return fmt.Errorf("%s: %w", arg, err)
		}
		return nil
	}

	err := errUnknownFlag
	if s.other != nil {
		err = s.other(arg)
	}
	if !errors.Is(err, errUnknownFlag) {
		return err
	}
	names := strings.Fields(s.otherNames + " --help --version")
	for _, f := range s.flags {
		names = append(names, f.name)
	}
	if meant := nearest(name, names); meant != "" {
		return fmt.Errorf("unknown flag %s; did you mean %s?", arg, meant)
	}
	return fmt.Errorf("unknown flag %s", arg)
}

// stop answers a call that runs nothing, because it is wrong or asks for help, and returns the exit status.
func (s *flagSet) stop(err error, stdout, stderr io.Writer) int {
	switch {
	case errors.Is(err, errHelp):
		say(stdout, "%s", asCalled(s.help))
	case errors.Is(err, errVersion):
		say(stdout, "%s\n", versionLine())
	default:
		say(stderr, "%s: %v\nRun \"%[1]s --help\" for usage.\n", asCalled(s.command), err)
		return exitUsage
	}
	return exitOK
}

// nearest returns the name that a mistyped one most likely stands for, or "".
func nearest(typed string, names []string) string {
	bare := func(name string) string { return strings.ToLower(strings.Trim(name, "-=:")) }
	best, least := "", min(len(bare(typed))/3, 2)+1
	for _, name := range names {
		if d := editDistance(bare(typed), bare(name)); d < least {
			best, least = name, d
		}
	}
	return best
}

// editDistance counts the insertions, deletions, changes and swaps of neighbours that turn a into b.
func editDistance(a, b string) int {
	var twoAbove, above []int
	for i := range len(a) + 1 {
		row := make([]int, len(b)+1)
		for j := range row {
			switch {
			case i == 0 || j == 0:
				row[j] = i + j
			case a[i-1] == b[j-1]:
				row[j] = above[j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				row[j] = 1 + min(above[j], row[j-1], twoAbove[j-2])
			default:
				row[j] = 1 + min(above[j], row[j-1], above[j-1])
			}
		}
		twoAbove, above = above, row
	}
	return above[len(b)]
}
