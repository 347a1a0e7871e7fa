package js

// String returns the name of the kind.
func (k Kind) String() string { return kindNames[k] }

var kindNames = [...]string{
	"Invalid", "Program", "Params", "Identifier", "PrivateName", "StringLiteral", "NumericLiteral",
	"BigIntLiteral", "BooleanLiteral", "NullLiteral", "RegExpLiteral", "TemplateLiteral", "TemplateElement",
	"TaggedTemplateExpression", "ThisExpression", "Super", "Import", "MetaProperty", "ArrayExpression",
	"ObjectExpression", "ObjectProperty", "ObjectMethod", "SpreadElement", "FunctionExpression",
	"ArrowFunctionExpression", "ClassExpression", "UnaryExpression", "UpdateExpression", "AwaitExpression",
	"YieldExpression", "BinaryExpression", "LogicalExpression", "AssignmentExpression", "ConditionalExpression",
	"SequenceExpression", "MemberExpression", "OptionalMemberExpression", "CallExpression",
	"OptionalCallExpression", "NewExpression", "ObjectPattern", "ArrayPattern", "AssignmentPattern",
	"RestElement", "ExpressionStatement", "BlockStatement", "EmptyStatement", "DebuggerStatement",
	"ReturnStatement", "ThrowStatement", "BreakStatement", "ContinueStatement", "LabeledStatement", "IfStatement",
	"SwitchStatement", "SwitchCase", "TryStatement", "CatchClause", "WhileStatement", "DoWhileStatement",
	"WithStatement", "ForStatement", "ForInStatement", "ForOfStatement", "VariableDeclaration",
	"VariableDeclarator", "FunctionDeclaration", "ClassDeclaration", "ClassHeritage", "ClassBody", "ClassMethod",
	"ClassProperty", "StaticBlock", "DecoratorList", "ImportDeclaration", "ImportSpecifier",
	"ImportDefaultSpecifier", "ImportNamespaceSpecifier", "ImportAttributes", "ImportAttribute",
	"ExportNamedDeclaration", "ExportSpecifier", "ExportNamespaceSpecifier", "ExportDefaultDeclaration",
	"ExportAllDeclaration", "JSXElement", "JSXOpeningElement", "JSXFragment", "JSXIdentifier",
	"JSXNamespacedName", "JSXMemberExpression", "JSXAttribute", "JSXSpreadAttribute", "JSXExpressionContainer",
	"JSXSpreadChild", "JSXText", "TSAsExpression", "TSSatisfiesExpression", "TSNonNullExpression",
	"TSTypeAssertion", "TSInstantiationExpression", "TSInterfaceDeclaration", "TSInterfaceBody",
	"TSTypeAliasDeclaration", "TSEnumDeclaration", "TSEnumMember", "TSModuleDeclaration", "TSModuleBlock",
	"TSDeclareFunction", "TSDeclareMethod", "TSParameterProperty", "TSImportEqualsDeclaration",
	"TSExternalModuleReference", "TSExportAssignment", "TSNamespaceExportDeclaration", "TSPropertySignature",
	"TSMethodSignature", "TSCallSignatureDeclaration", "TSConstructSignatureDeclaration", "TSIndexSignature",
	"TSKeyword", "TSThisType", "TSLiteralType", "TSTypeReference", "TSExpressionWithTypeArguments",
	"TSQualifiedName", "TSTypeLiteral", "TSArrayType", "TSTupleType", "TSNamedTupleMember", "TSOptionalType",
	"TSRestType", "TSUnionType", "TSIntersectionType", "TSParenthesizedType", "TSFunctionType",
	"TSConstructorType", "TSConditionalType", "TSInferType", "TSTypeOperator", "TSIndexedAccessType",
	"TSMappedType", "TSTypeQuery", "TSImportType", "TSTypePredicate", "TSTypeParameterDeclaration",
	"TSTypeParameter", "TSTypeParameterInstantiation",
}
