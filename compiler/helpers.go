package compiler

import "slices"

// A helper is an export of Vue's runtime that generated code uses. The zero value is none.
type helper uint8

const (
	hFragment helper = iota + 1
	hTeleport
	hSuspense
	hKeepAlive
	hBaseTransition
	hTransition
	hTransitionGroup
	hUserBuiltIn // stands for whatever Options.BuiltInComponent names
	hOpenBlock
	hCreateBlock
	hCreateElementBlock
	hCreateVNode
	hCreateElementVNode
	hCreateComment
	hCreateText
	hCreateStatic
	hResolveComponent
	hResolveDynamicComponent
	hResolveDirective
	hResolveFilter
	hWithDirectives
	hRenderList
	hRenderSlot
	hCreateSlots
	hToDisplayString
	hMergeProps
	hNormalizeClass
	hNormalizeStyle
	hNormalizeProps
	hGuardReactiveProps
	hToHandlers
	hCamelize
	hToHandlerKey
	hSetBlockTracking
	hWithCtx
	hUnref
	hIsRef
	hWithMemo
	hIsMemoSame
	hVModelRadio
	hVModelCheckbox
	hVModelText
	hVModelSelect
	hVModelDynamic
	hWithModifiers
	hWithKeys
	hVShow

	// These come from the server renderer.
	hSSRInterpolate
	hSSRRenderVNode
	hSSRRenderComponent
	hSSRRenderSlot
	hSSRRenderSlotInner
	hSSRRenderClass
	hSSRRenderStyle
	hSSRRenderAttrs
	hSSRRenderAttr
	hSSRRenderDynamicAttr
	hSSRRenderList
	hSSRIncludeBooleanAttr
	hSSRLooseEqual
	hSSRLooseContain
	hSSRRenderDynamicModel
	hSSRGetDynamicModelProps
	hSSRRenderTeleport
	hSSRRenderSuspense
	hSSRGetDirectiveProps
	helperEnd
)

// localNames are the helpers' names in generated code: the export's name after an underscore.
var localNames = [helperEnd]string{
	hFragment: "_Fragment", hTeleport: "_Teleport", hSuspense: "_Suspense", hKeepAlive: "_KeepAlive",
	hBaseTransition: "_BaseTransition", hTransition: "_Transition", hTransitionGroup: "_TransitionGroup",
	hOpenBlock: "_openBlock", hCreateBlock: "_createBlock", hCreateElementBlock: "_createElementBlock",
	hCreateVNode: "_createVNode", hCreateElementVNode: "_createElementVNode", hCreateComment: "_createCommentVNode",
	hCreateText: "_createTextVNode", hCreateStatic: "_createStaticVNode", hResolveComponent: "_resolveComponent",
	hResolveDynamicComponent: "_resolveDynamicComponent", hResolveDirective: "_resolveDirective",
	hResolveFilter: "_resolveFilter", hWithDirectives: "_withDirectives", hRenderList: "_renderList",
	hRenderSlot: "_renderSlot", hCreateSlots: "_createSlots", hToDisplayString: "_toDisplayString",
	hMergeProps: "_mergeProps", hNormalizeClass: "_normalizeClass", hNormalizeStyle: "_normalizeStyle",
	hNormalizeProps: "_normalizeProps", hGuardReactiveProps: "_guardReactiveProps", hToHandlers: "_toHandlers",
	hCamelize: "_camelize", hToHandlerKey: "_toHandlerKey", hSetBlockTracking: "_setBlockTracking",
	hWithCtx: "_withCtx", hUnref: "_unref", hIsRef: "_isRef", hWithMemo: "_withMemo", hIsMemoSame: "_isMemoSame",
	hVModelRadio: "_vModelRadio", hVModelCheckbox: "_vModelCheckbox", hVModelText: "_vModelText",
	hVModelSelect: "_vModelSelect", hVModelDynamic: "_vModelDynamic", hWithModifiers: "_withModifiers",
	hWithKeys: "_withKeys", hVShow: "_vShow",

	hSSRInterpolate: "_ssrInterpolate", hSSRRenderVNode: "_ssrRenderVNode", hSSRRenderComponent: "_ssrRenderComponent",
	hSSRRenderSlot: "_ssrRenderSlot", hSSRRenderSlotInner: "_ssrRenderSlotInner", hSSRRenderClass: "_ssrRenderClass",
	hSSRRenderStyle: "_ssrRenderStyle", hSSRRenderAttrs: "_ssrRenderAttrs", hSSRRenderAttr: "_ssrRenderAttr",
	hSSRRenderDynamicAttr: "_ssrRenderDynamicAttr", hSSRRenderList: "_ssrRenderList",
	hSSRIncludeBooleanAttr: "_ssrIncludeBooleanAttr", hSSRLooseEqual: "_ssrLooseEqual",
	hSSRLooseContain: "_ssrLooseContain", hSSRRenderDynamicModel: "_ssrRenderDynamicModel",
	hSSRGetDynamicModelProps: "_ssrGetDynamicModelProps", hSSRRenderTeleport: "_ssrRenderTeleport",
	hSSRRenderSuspense: "_ssrRenderSuspense", hSSRGetDirectiveProps: "_ssrGetDirectiveProps",
}

// helperNamed finds a helper by the name of its export.
func helperNamed(name string) helper {
	return helper(max(0, slices.IndexFunc(localNames[:], func(local string) bool { return local != "" && local[1:] == name })))
}

type helperSet [2]uint64

// use adds h to the set and returns its name in generated code.
func (s *helperSet) use(h helper) string {
	s[h>>6&1] |= 1 << (h & 63)
	return localNames[h]
}

func (s *helperSet) has(h helper) bool { return s[h>>6&1]&(1<<(h&63)) != 0 }

// Patch flags tell the runtime what can change in a vnode.
const (
	patchText          = 1
	patchClass         = 2
	patchStyle         = 4
	patchProps         = 8
	patchFullProps     = 16
	patchNeedHydration = 32
	patchStable        = 64
	patchKeyed         = 128
	patchUnkeyed       = 256
	patchNeedPatch     = 512
	patchDynamicSlots  = 1024
	patchDevRoot       = 2048
	patchCached        = -1
)

// local returns the helper's name in generated code.
func (h helper) local() string { return localNames[h] }

// export returns the name under which the runtime exports the helper.
func (h helper) export() string { return localNames[h][1:] }
