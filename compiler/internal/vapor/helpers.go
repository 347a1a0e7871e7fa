package vapor

import (
	"slices"

	"github.com/esvue/esvue/internal/base/table"
)

// A helper is an export of Vue's runtime. The zero value is none.
type helper uint8

const (
	hTeleport helper = iota + 1
	hSuspense
	hKeepAlive
	hTransition
	hTransitionGroup
	hTemplate
	hChild
	hNext
	hNthChild
	hTxt
	hInsert
	hSetInsertionState
	hRenderEffect
	hWithOnce
	hSetText
	hSetHTML
	hSetElementText
	hSetClass
	hSetClassName
	hSetStyle
	hSetValue
	hSetAttr
	hSetProp
	hSetDOMProp
	hSetDynamicProps
	hSetBlockKey
	hOn
	hOnBinding
	hDelegate
	hDelegateEvents
	hCreateInvoker
	hSetDynamicEvents
	hWithModifiers
	hWithKeys
	hWithVaporModifiers
	hWithVaporKeys
	hCreateTemplateRefSetter
	hSetStaticTemplateRef
	hSetTemplateRefBinding
	hApplyVShow
	hApplyTextModel
	hApplyRadioModel
	hApplyCheckboxModel
	hApplySelectModel
	hApplyDynamicModel
	hWithVaporDirectives
	hCreateIf
	hCreateFor
	hCreateSelector
	hCreateKeyedFragment
	hCreateSlot
	hCreateForSlots
	hGetRestElement
	hGetDefaultValue
	hCreateComponent
	hCreateComponentWithFallback
	hCreateAssetComponent
	hCreateDynamicComponent
	hCreatePlainElement
	hResolveComponent
	hResolveDynamicComponent
	hResolveDirective
	hToDisplayString
	hToHandlers
	hToHandlerKey
	hCamelize
	hExtend
	hUnref
	hIsRef
	helperEnd
)

// helperNames are the exports' names after an underscore.
var helperNames = [helperEnd]string{
	hTeleport: "_VaporTeleport", hSuspense: "_Suspense", hKeepAlive: "_VaporKeepAlive",
	hTransition: "_VaporTransition", hTransitionGroup: "_VaporTransitionGroup",
	hTemplate: "_template", hChild: "_child", hNext: "_next",
	hNthChild: "_nthChild", hTxt: "_txt", hInsert: "_insert",
	hSetInsertionState: "_setInsertionState", hRenderEffect: "_renderEffect", hWithOnce: "_withOnce",
	hSetText: "_setText", hSetHTML: "_setHtml", hSetElementText: "_setElementText",
	hSetClass: "_setClass", hSetClassName: "_setClassName", hSetStyle: "_setStyle",
	hSetValue: "_setValue", hSetAttr: "_setAttr", hSetProp: "_setProp",
	hSetDOMProp: "_setDOMProp", hSetDynamicProps: "_setDynamicProps", hSetBlockKey: "_setBlockKey",
	hOn: "_on", hOnBinding: "_onBinding", hDelegate: "_delegate",
	hDelegateEvents: "_delegateEvents", hCreateInvoker: "_createInvoker", hSetDynamicEvents: "_setDynamicEvents",
	hWithModifiers: "_withModifiers", hWithKeys: "_withKeys", hWithVaporModifiers: "_withVaporModifiers",
	hWithVaporKeys:           "_withVaporKeys",
	hCreateTemplateRefSetter: "_createTemplateRefSetter", hSetStaticTemplateRef: "_setStaticTemplateRef", hSetTemplateRefBinding: "_setTemplateRefBinding",
	hApplyVShow: "_applyVShow", hApplyTextModel: "_applyTextModel", hApplyRadioModel: "_applyRadioModel",
	hApplyCheckboxModel: "_applyCheckboxModel", hApplySelectModel: "_applySelectModel", hApplyDynamicModel: "_applyDynamicModel",
	hWithVaporDirectives: "_withVaporDirectives",
	hCreateIf:            "_createIf", hCreateFor: "_createFor", hCreateSelector: "_createSelector",
	hCreateKeyedFragment: "_createKeyedFragment", hCreateSlot: "_createSlot", hCreateForSlots: "_createForSlots",
	hGetRestElement: "_getRestElement", hGetDefaultValue: "_getDefaultValue",
	hCreateComponent: "_createComponent", hCreateComponentWithFallback: "_createComponentWithFallback", hCreateAssetComponent: "_createAssetComponent",
	hCreateDynamicComponent: "_createDynamicComponent", hCreatePlainElement: "_createPlainElement",
	hResolveComponent: "_resolveComponent", hResolveDynamicComponent: "_resolveDynamicComponent", hResolveDirective: "_resolveDirective",
	hToDisplayString: "_toDisplayString", hToHandlers: "_toHandlers", hToHandlerKey: "_toHandlerKey",
	hCamelize: "_camelize", hExtend: "_extend", hUnref: "_unref",
	hIsRef: "_isRef",
}

// use imports a helper, and returns its name in generated code.
func (g *generator) use(h helper) string {
	if g.helpers[h] == "" {
		g.helpers[h] = g.freeName(helperNames[h], &g.locals)
	}
	return g.helpers[h]
}

// freeName returns base, or base with a number, so that it is none of the names in use and none of some others.
func (g *generator) freeName(base string, others *table.Table[int]) string {
	name := base
	// An entry of others holds the number that its name was last given, so that no search starts over.
	number := 0
	if last := others.Find(base); last != nil {
		number = *last
	}
	for g.bindings[name] != 0 || others.Find(name) != nil || g.scope.find(name) != nil || g.isHelper(name) {
		number++
		name = g.Concat(base, g.Number(number))
	}
	if last := others.Find(base); last != nil {
		*last = number
	}
	return name
}

// isHelper reports a name that generated code has imported.
func (g *generator) isHelper(name string) bool {
	return name[0] == '_' && slices.Contains(g.helpers[:], name)
}

// numbered gives the first name from prefix+number on that the script does not declare, and its number.
func (g *generator) numbered(prefix string, number int) (string, int) {
	for ; ; number++ {
		if name := g.Concat(prefix, g.Number(number)); g.bindings[name] == 0 {
			return name, number
		}
	}
}
