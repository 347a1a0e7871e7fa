package script

import (
	"strings"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/js"
)

// A userImport is a name that either script imports.
type userImport struct {
	source   string
	imported string // a name, "default" or "*"
	isType   bool
	inSetup  bool
	exposed  bool // to a separate render function
}

// isLive reports an import whose value may change, so that the template must read it through a getter.
func (i *userImport) isLive() bool { return i.source != "vue" && !strings.HasSuffix(i.source, ".vue") }

func (i *userImport) bindingType() compiler.BindingType {
	if i.imported == "*" || i.source == "vue" || i.imported == "default" && strings.HasSuffix(i.source, ".vue") {
		return compiler.BindingSetupConst
	}
	return compiler.BindingSetupMaybeRef
}

// vueNames holds the local names of the imports from "vue" that the compiler understands; "" if not imported.
type vueNames struct {
	reactive, watch, defineComponent                            string
	ref, computed, shallowRef, customRef, toRef, useTemplateRef string
}

func (v *vueNames) note(imported, local string) {
	switch imported {
	case "reactive":
		v.reactive = local
	case "defineComponent":
		v.defineComponent = local
	case "watch":
		v.watch = local
	case "ref":
		v.ref = local
	case "computed":
		v.computed = local
	case "shallowRef":
		v.shallowRef = local
	case "customRef":
		v.customRef = local
	case "toRef":
		v.toRef = local
	case "useTemplateRef":
		v.useTemplateRef = local
	}
}

func (v *vueNames) makesRef(callee string) bool {
	switch callee {
	case "":
		return false
	case v.ref, v.computed, v.shallowRef, v.customRef, v.toRef, v.useTemplateRef, defineModel:
		return true
	}
	return false
}

func (v *vueNames) makesReactive(callee string) bool { return callee != "" && callee == v.reactive }

func importOf(declaration, specifier *js.Node) userImport {
	found := userImport{
		source:   js.StringValue(declaration.Right),
		imported: "default",
		isType:   declaration.Has(js.TypeOnly) || specifier.Has(js.TypeOnly),
	}
	switch specifier.Kind {
	case js.ImportSpecifier:
		found.imported = js.StringValue(specifier.Left)
	case js.ImportNamespaceSpecifier:
		found.imported = "*"
	}
	return found
}

func (c *Compiler) addImport(local string, found userImport) {
	c.imports.Put(local, found)
	if found.source == "vue" {
		c.vue.note(found.imported, local)
	}
}

func (c *Compiler) collectScriptImports() {
	for _, n := range c.script.program.List {
		if n.Kind == js.ImportDeclaration {
			for _, specifier := range n.List {
				c.addImport(specifier.Right.Text, importOf(n, specifier))
			}
		}
	}
}

// hoistImports moves the imports of <script setup> to the top of the module, less those that must not stay.
func (c *Compiler) hoistImports() {
	statements := c.setup.program.List
	for i, n := range statements {
		if n.Kind != js.ImportDeclaration {
			continue
		}
		kept := n.List[:0] // the tree is ours, and the types need the dropped names no more than the module does
		all := len(n.List)
		for _, specifier := range n.List {
			if c.addSetupImport(n, specifier) {
				kept = append(kept, specifier)
			}
		}
		n.List = kept
		switch {
		case len(kept) == all:
			c.hoist(statements, i)
		case len(kept) == 0:
			c.removeStatement(statements, i)
		default:
			c.edits.Replace(n.Start, n.Right.Start, c.importClause(n))
			c.hoist(statements, i)
		}
	}
}

// addSetupImport reports whether the specifier stays: a macro does not, nor what <script> imports too.
func (c *Compiler) addSetupImport(declaration, specifier *js.Node) (keep bool) {
	local, found := specifier.Right.Text, importOf(declaration, specifier)
	if found.source == "vue" && isMacro(found.imported) {
		if local != found.imported {
			c.fail(specifier, codeMacro, found.imported+" is a compiler macro, so it cannot be given another name")
		}
		return false
	}
	switch earlier := c.imports.Find(local); {
	case earlier == nil:
		found.inSetup = true
		c.addImport(local, found)
		return true
	case earlier.inSetup:
		c.fail(specifier, codeSyntax, js.Quote(local)+" is imported twice")
	case earlier.source != found.source || earlier.imported != found.imported:
		c.fail(specifier, codeSetup, "<script> imports something else as "+js.Quote(local))
	}
	return false
}

// importClause writes an import declaration, up to its source, from its specifiers.
func (c *Compiler) importClause(n *js.Node) string {
	var parts, named []string
	for _, specifier := range n.List {
		if specifier.Kind == js.ImportSpecifier {
			named = append(named, specifier.Source(c.source))
		} else {
			parts = append(parts, specifier.Source(c.source))
		}
	}
	if len(named) > 0 {
		parts = append(parts, "{ "+strings.Join(named, ", ")+" }")
	}
	keyword := "import "
	if n.Has(js.TypeOnly) {
		keyword = "import type "
	}
	return keyword + strings.Join(parts, ", ") + " from "
}
