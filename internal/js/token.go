package js

type token uint8

const (
	tEOF token = iota
	tString
	tNumber
	tBigInt
	tPrivateName
	tBacktick
	tOpenParen
	tCloseParen
	tOpenBracket
	tCloseBracket
	tOpenBrace
	tCloseBrace
	tComma
	tSemicolon
	tColon
	tDot
	tEllipsis
	tQuestion
	tQuestionDot
	tArrow
	tAt
	tBang
	tTilde
	tUpdate // ++ and --
	tAssign
	tOperatorAssign // +=, &&= and the like
	tCoalesce
	tOr
	tAnd
	tBar
	tCaret
	tAmpersand
	tEquality // ==, !=, === and !==
	tLess
	tGreater // always one character, until rescanGreater
	tCompare // <= and >=
	tShiftLeft
	tShiftRight // >> and >>>
	tPlus
	tMinus
	tStar
	tSlash
	tPercent
	tPower

	// Words that can be identifiers, at least somewhere.
	tName
	tAsync
	tLet
	tYield
	tAwait
	tStrictReserved

	// Reserved words.
	tEscapedKeyword
	tBreak
	tCase
	tCatch
	tClass
	tConst
	tContinue
	tDebugger
	tDefault
	tDelete
	tDo
	tElse
	tEnum
	tExport
	tExtends
	tFalse
	tFinally
	tFor
	tFunction
	tIf
	tImport
	tIn
	tInstanceof
	tNew
	tNull
	tReturn
	tSuper
	tSwitch
	tThis
	tThrow
	tTrue
	tTry
	tTypeof
	tVar
	tVoid
	tWhile
	tWith
)

func (t token) isWord() bool       { return t >= tName }
func (t token) isIdentifier() bool { return t >= tName && t <= tStrictReserved }

// startsKey reports whether t can begin the name of a property.
func (t token) startsKey() bool {
	return t.isWord() || t >= tString && t <= tPrivateName || t == tOpenBracket
}

func (t token) startsExpression() bool {
	switch t {
	case tString, tNumber, tBigInt, tPrivateName, tBacktick, tOpenParen, tOpenBracket, tOpenBrace, tBang, tTilde,
		tUpdate, tPlus, tMinus, tSlash, tLess, tClass, tDelete, tFalse, tFunction, tImport, tNew, tNull, tSuper,
		tThis, tTrue, tTypeof, tVoid:
		return true
	}
	return t.isIdentifier()
}

// Precedences that the parser refers to by name.
const (
	relational = 8
	exponent   = 12
)

// precedence is how tightly each binary operator binds; 0 for other tokens.
var precedence = [256]uint8{
	tCoalesce: 1, tOr: 2, tAnd: 3, tBar: 4, tCaret: 5, tAmpersand: 6, tEquality: 7,
	tLess: relational, tGreater: relational, tCompare: relational, tIn: relational, tInstanceof: relational,
	tShiftLeft: 9, tShiftRight: 9, tPlus: 10, tMinus: 10, tStar: 11, tSlash: 11, tPercent: 11, tPower: exponent,
}

// singles are the tokens of one character that begin no longer token.
var singles = [256]token{
	'(': tOpenParen, ')': tCloseParen, '[': tOpenBracket, ']': tCloseBracket, '{': tOpenBrace, '}': tCloseBrace,
	',': tComma, ';': tSemicolon, ':': tColon, '@': tAt, '~': tTilde, '`': tBacktick, '>': tGreater,
}

// spellings are the texts of the tokens that the parser can demand.
var spellings = [...]string{
	tOpenParen: "(", tCloseParen: ")", tOpenBracket: "[", tCloseBracket: "]", tOpenBrace: "{", tCloseBrace: "}",
	tComma: ",", tSemicolon: ";", tColon: ":", tDot: ".", tEllipsis: "...", tQuestion: "?", tArrow: "=>",
	tAssign: "=", tLess: "<", tGreater: ">", tSlash: "/",
	tClass: "class", tFunction: "function", tIn: "in", tNew: "new", tWhile: "while",
}

type keyword struct {
	text string
	tok  token
}

// classifyWord tells keywords from names with one probe of a perfect hash table.
func classifyWord(word string) token {
	if len(word) >= 2 {
		hash := (uint(word[0])*1 + uint(word[1])*5 + uint(word[len(word)-1])*8 + uint(len(word))) % uint(len(keywords))
		if k := &keywords[hash]; k.text == word {
			return k.tok
		}
	}
	return tName
}

// IsReservedWord reports a word that is an identifier nowhere, such as "class" or "null".
func IsReservedWord(word string) bool { return !classifyWord(word).isIdentifier() }

// CanNameVariable reports whether a module may declare a variable that is spelled like the identifier word.
func CanNameVariable(word string) bool {
	tok := classifyWord(word)
	return (tok == tName || tok == tAsync) && word != "arguments" && word != "eval"
}

// keywords is indexed by the hash in classifyWord.
var keywords = [256]keyword{
	1: {"in", tIn}, 4: {"default", tDefault}, 7: {"typeof", tTypeof}, 8: {"let", tLet}, 9: {"do", tDo},
	12: {"switch", tSwitch}, 24: {"this", tThis}, 27: {"null", tNull}, 28: {"class", tClass}, 34: {"new", tNew},
	36: {"for", tFor}, 39: {"function", tFunction}, 44: {"implements", tStrictReserved}, 48: {"import", tImport},
	51: {"const", tConst}, 57: {"throw", tThrow}, 66: {"finally", tFinally}, 81: {"super", tSuper},
	89: {"await", tAwait}, 92: {"extends", tExtends}, 99: {"export", tExport}, 116: {"case", tCase},
	120: {"false", tFalse}, 121: {"try", tTry}, 132: {"package", tStrictReserved}, 139: {"delete", tDelete},
	141: {"catch", tCatch}, 153: {"if", tIf}, 171: {"yield", tYield}, 172: {"while", tWhile},
	173: {"else", tElse}, 189: {"async", tAsync}, 190: {"continue", tContinue},
	192: {"interface", tStrictReserved}, 197: {"void", tVoid}, 200: {"with", tWith},
	201: {"instanceof", tInstanceof}, 211: {"protected", tStrictReserved}, 213: {"static", tStrictReserved},
	215: {"public", tStrictReserved}, 217: {"private", tStrictReserved}, 218: {"true", tTrue},
	225: {"return", tReturn}, 238: {"var", tVar}, 245: {"debugger", tDebugger}, 247: {"enum", tEnum},
	249: {"break", tBreak},
}
