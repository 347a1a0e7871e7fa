// Package js parses JavaScript, TypeScript and JSX into a tree of byte spans, and walks that tree.
//
// The tree is shaped like Babel's, which Vue's compiler is written against. It is only ever read:
// callers edit the source text by splicing at the offsets that the nodes give.
package js

// A Node is any piece of syntax. Which fields it uses depends on its Kind: see the table there.
// The child fields are declared in source order.
//
// Parentheses around an expression have no node: the inner node keeps its own span and is flagged
// Parenthesized. A type annotation has no node either: Type is the type itself, without the colon.
// The span of an annotated Identifier or pattern includes its annotation.
type Node struct {
	Kind  Kind
	Flags Flags
	// Start and End are byte offsets into the whole text given to the parser.
	Start, End int32
	// Text is a name, an operator or a literal's raw text.
	Text string

	Decorators *Node // a DecoratorList, on classes, their members and parameters
	Left       *Node
	TypeParams *Node // a TSTypeParameterDeclaration or TSTypeParameterInstantiation
	List       []*Node
	Type       *Node
	Right      *Node
	Body       *Node
}

// Is reports whether n is of the given kind. A nil node is of none.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Has reports whether n has any of the given flags.
func (n *Node) Has(flags Flags) bool { return n.Flags&flags != 0 }

// Source returns the text of n, given the text that was parsed.
func (n *Node) Source(src string) string { return src[n.Start:n.End] }

// Flags are a node's modifiers.
type Flags uint32

// The flags. The table at Kind says where each can appear.
const (
	Parenthesized Flags = 1 << iota
	Computed            // a[b], {[a]: b}
	Shorthand           // {a}
	Optional            // a?.b, a?: T
	Async               // also: for await
	Generator           // also: yield*
	Getter
	Setter
	Prefix // ++a
	Static
	Declare
	Abstract
	Readonly
	Override
	Accessibility // public, protected or private
	Accessor      // accessor a = 1
	Definite      // a!: T
	Const         // const enum, <const T>
	TypeOnly      // import type, export type, import {type A}
	Global        // declare global
	Asserts       // asserts a is T
	Required      // -? in a mapped type
	TrailingComma // after the last item of List
	SelfClosing
)

// Kind is a node's type, named as in Babel.
type Kind uint8

// The kinds, each with the fields that it uses. A field marked ? may be nil; so may any TypeParams,
// Decorators, and the Type of an annotation. "Signature" stands for TypeParams, List: parameters,
// and Type: return type.
const (
	Invalid Kind = iota

	Program // List: statements (directives are ExpressionStatements)
	Params  // List: patterns. The root that Parser.Params returns

	// Expressions.

	Identifier               // Text: name. As a binding also Type, Optional, Definite
	PrivateName              // Text: name with its #
	StringLiteral            // Text: raw, with quotes; see StringValue
	NumericLiteral           // Text: raw; see NumberValue
	BigIntLiteral            // Text: raw
	BooleanLiteral           // Text: raw
	NullLiteral              // Text: raw
	RegExpLiteral            // Text: raw
	TemplateLiteral          // List: TemplateElement, expression, TemplateElement, ... (types, inside a TSLiteralType)
	TemplateElement          // Text: raw, without delimiters; see StringValue
	TaggedTemplateExpression // Left: tag, TypeParams, Right: TemplateLiteral
	ThisExpression           //
	Super                    //
	Import                   // the callee of import()
	MetaProperty             // Left: new or import, Right: target or meta
	ArrayExpression          // List: elements, nil for a hole
	ObjectExpression         // List: ObjectProperty, ObjectMethod, SpreadElement
	ObjectProperty           // Left: key, Right: value (a node of its own even if Shorthand); Computed, Shorthand
	ObjectMethod             // Left: key, signature, Body; Computed, Async, Generator, Getter, Setter
	SpreadElement            // Left: argument
	FunctionExpression       // Left?: name, signature, Body; Async, Generator
	ArrowFunctionExpression  // signature, Body: BlockStatement or expression; Async
	ClassExpression          // as ClassDeclaration
	UnaryExpression          // Text: operator, Left: argument
	UpdateExpression         // Text: operator, Left: argument; Prefix
	AwaitExpression          // Left: argument
	YieldExpression          // Left?: argument; Generator
	BinaryExpression         // Left, Text: operator, Right
	LogicalExpression        // Left, Text: operator, Right
	AssignmentExpression     // Left, Text: operator, Right
	ConditionalExpression    // Left: test, Right: consequent, Body: alternate
	SequenceExpression       // List: expressions
	MemberExpression         // Left: object, Right: property; Computed
	OptionalMemberExpression // the same, at or after a ?. in a chain; Optional if at it
	CallExpression           // Left: callee, TypeParams, List: arguments
	OptionalCallExpression   // the same, at or after a ?. in a chain; Optional if at it
	NewExpression            // Left: callee, TypeParams, List: arguments

	// Patterns.

	ObjectPattern     // List: ObjectProperty, RestElement; Type; Optional
	ArrayPattern      // List: elements, nil for a hole; Type; Optional
	AssignmentPattern // Left: target, Right: default
	RestElement       // Left: argument, Type

	// Statements and declarations.

	ExpressionStatement // Left: expression
	BlockStatement      // List: statements
	EmptyStatement      //
	DebuggerStatement   //
	ReturnStatement     // Left?: argument
	ThrowStatement      // Left: argument
	BreakStatement      // Left?: label
	ContinueStatement   // Left?: label
	LabeledStatement    // Left: label, Body
	IfStatement         // Left: test, Right: consequent, Body?: alternate
	SwitchStatement     // Left: discriminant, List: SwitchCase
	SwitchCase          // Left?: test, List: statements
	TryStatement        // Left: block, Right?: CatchClause, Body?: finalizer
	CatchClause         // Left?: parameter, Body
	WhileStatement      // Left: test, Body
	DoWhileStatement    // Left: body, Right: test
	WithStatement       // Left: object, Body
	ForStatement        // Left?: init, List: test? and update?, Body
	ForInStatement      // Left, Right, Body
	ForOfStatement      // Left, Right, Body; Async
	VariableDeclaration // Text: var, let, const, using or "await using", List: VariableDeclarator; Declare
	VariableDeclarator  // Left: pattern (which holds the annotation), Right?: init
	FunctionDeclaration // Left?: name, signature, Body; Async, Generator
	ClassDeclaration    // Decorators, Left?: name, TypeParams, Right?: ClassHeritage, Body: ClassBody; Declare, Abstract
	ClassHeritage       // Left?: superclass, TypeParams: its arguments, List: implemented TSExpressionWithTypeArguments
	ClassBody           // List: ClassMethod, ClassProperty, StaticBlock, TSDeclareMethod, TSIndexSignature
	ClassMethod         // as ObjectMethod, with modifiers; the key may be a PrivateName
	ClassProperty       // Left: key or PrivateName, Type, Right?: value; Computed and modifiers
	StaticBlock         // List: statements
	DecoratorList       // List: expressions

	// Modules.

	ImportDeclaration        // List: specifiers, Right: source, Body?: ImportAttributes; TypeOnly
	ImportSpecifier          // Left: imported (Identifier or StringLiteral), Right: local; TypeOnly
	ImportDefaultSpecifier   // Right: local
	ImportNamespaceSpecifier // Right: local
	ImportAttributes         // List: ImportAttribute
	ImportAttribute          // Left: key, Right: value
	ExportNamedDeclaration   // Left?: declaration, List: specifiers, Right?: source, Body?: ImportAttributes; TypeOnly
	ExportSpecifier          // Left: local, Right: exported (each Identifier or StringLiteral); TypeOnly
	ExportNamespaceSpecifier // Right: exported. Is the specifier of export * as a from "b"
	ExportDefaultDeclaration // Left: declaration or expression
	ExportAllDeclaration     // Right: source, Body?: ImportAttributes; TypeOnly

	// JSX.

	JSXElement             // Left: JSXOpeningElement, List: children, Right?: closing name
	JSXOpeningElement      // Left: name, TypeParams, List: JSXAttribute, JSXSpreadAttribute; SelfClosing
	JSXFragment            // List: children
	JSXIdentifier          // Text: name
	JSXNamespacedName      // Left, Right
	JSXMemberExpression    // Left: object, Right: property
	JSXAttribute           // Left: name, Right?: value
	JSXSpreadAttribute     // Left: argument
	JSXExpressionContainer // Left?: expression
	JSXSpreadChild         // Left: expression
	JSXText                // Text: raw

	// TypeScript's wrappers around an expression; see Unwrap.

	TSAsExpression            // Left: expression, Type
	TSSatisfiesExpression     // Left: expression, Type
	TSNonNullExpression       // Left: expression
	TSTypeAssertion           // Left: expression, Type (which comes first in the source)
	TSInstantiationExpression // Left: expression, TypeParams

	// TypeScript's declarations. Each may be flagged Declare.

	TSInterfaceDeclaration       // Left: name, TypeParams, List: extended TSExpressionWithTypeArguments, Body: TSInterfaceBody
	TSInterfaceBody              // List: members
	TSTypeAliasDeclaration       // Left: name, TypeParams, Type
	TSEnumDeclaration            // Left: name, List: TSEnumMember; Const
	TSEnumMember                 // Left: Identifier or StringLiteral, Right?: initializer
	TSModuleDeclaration          // Left: Identifier or StringLiteral, Body?: TSModuleBlock or, for a.b, TSModuleDeclaration; Global
	TSModuleBlock                // List: statements
	TSDeclareFunction            // a FunctionDeclaration without a body
	TSDeclareMethod              // a ClassMethod without a body
	TSParameterProperty          // Left: parameter; modifiers
	TSImportEqualsDeclaration    // Left: name, Right: entity name or TSExternalModuleReference; TypeOnly. Exported, it is the Left of an ExportNamedDeclaration
	TSExternalModuleReference    // Left: the StringLiteral in require()
	TSExportAssignment           // Left: expression
	TSNamespaceExportDeclaration // Left: name

	// Members of interfaces and type literals.

	TSPropertySignature             // Left: key, Type; Computed, Optional, Readonly
	TSMethodSignature               // Left: key, signature; Computed, Optional, Getter, Setter
	TSCallSignatureDeclaration      // signature
	TSConstructSignatureDeclaration // signature
	TSIndexSignature                // List: the one parameter, Type; Readonly

	// Types. An entity name is an Identifier or a TSQualifiedName.

	TSKeyword                     // Text: any, bigint, boolean, intrinsic, never, null, number, object, string, symbol, undefined, unknown or void
	TSThisType                    //
	TSLiteralType                 // Left: a string, numeric, bigint, boolean or template literal, or a UnaryExpression for -1
	TSTypeReference               // Left: entity name, TypeParams
	TSExpressionWithTypeArguments // Left: entity name, TypeParams
	TSQualifiedName               // Left: entity name, Right: Identifier
	TSTypeLiteral                 // List: members
	TSArrayType                   // Type: element
	TSTupleType                   // List: types, TSNamedTupleMember, TSOptionalType, TSRestType
	TSNamedTupleMember            // Left: label, Type; Optional
	TSOptionalType                // Type
	TSRestType                    // Type
	TSUnionType                   // List: types
	TSIntersectionType            // List: types
	TSParenthesizedType           // Type
	TSFunctionType                // signature
	TSConstructorType             // signature; Abstract
	TSConditionalType             // Left: checked type, Type: extended type, Right: true type, Body: false type
	TSInferType                   // Left: TSTypeParameter
	TSTypeOperator                // Text: keyof, readonly or unique, Type
	TSIndexedAccessType           // Left: object type, Right: index type
	TSMappedType                  // Left: TSTypeParameter (K in Type), Right?: the type after as, Type?: value (last in the source); Optional (? or +?), Required (-?), Readonly (with any sign)
	TSTypeQuery                   // Left: entity name or TSImportType, TypeParams
	TSImportType                  // Left: StringLiteral, Body?: options, Right?: qualifier (an entity name), TypeParams (last in the source)
	TSTypePredicate               // Left: Identifier or TSThisType, Type?; Asserts
	TSTypeParameterDeclaration    // List: TSTypeParameter
	TSTypeParameter               // Text: name, Type?: constraint, Right?: default; Const
	TSTypeParameterInstantiation  // List: types
)

// IsTS reports whether k is a kind that only TypeScript has.
func (k Kind) IsTS() bool { return k >= TSAsExpression }

// IsTSWrapper reports whether k is TypeScript syntax around an expression that survives at run time.
func (k Kind) IsTSWrapper() bool { return k >= TSAsExpression && k <= TSInstantiationExpression }

// IsLiteral reports whether k is a literal, template literals included.
func (k Kind) IsLiteral() bool { return k >= StringLiteral && k <= TemplateLiteral }

// IsFunction reports whether k is a function or a method.
func (k Kind) IsFunction() bool {
	switch k {
	case FunctionExpression, ArrowFunctionExpression, FunctionDeclaration, ObjectMethod, ClassMethod, TSDeclareMethod:
		return true
	}
	return false
}
