package core

import (
	"slices"
)

// A Helper is an export of Vue's runtime that generated code uses. The zero value is none.
type Helper uint8

const (
	HelperFragment Helper = iota + 1
	HelperTeleport
	HelperSuspense
	HelperKeepAlive
	HelperBaseTransition
	HelperTransition
	HelperTransitionGroup
	HelperUserBuiltIn // stands for whatever Options.BuiltInComponent names
	HelperOpenBlock
	HelperCreateBlock
	HelperCreateElementBlock
	HelperCreateVNode
	HelperCreateElementVNode
	HelperCreateComment
	HelperCreateText
	HelperCreateStatic
	HelperResolveComponent
	HelperResolveDynamicComponent
	HelperResolveDirective
	HelperResolveFilter
	HelperWithDirectives
	HelperRenderList
	HelperRenderSlot
	HelperCreateSlots
	HelperToDisplayString
	HelperMergeProps
	HelperNormalizeClass
	HelperNormalizeStyle
	HelperNormalizeProps
	HelperGuardReactiveProps
	HelperToHandlers
	HelperCamelize
	HelperToHandlerKey
	HelperSetBlockTracking
	HelperWithCtx
	HelperUnref
	HelperIsRef
	HelperWithMemo
	HelperIsMemoSame
	HelperVModelRadio
	HelperVModelCheckbox
	HelperVModelText
	HelperVModelSelect
	HelperVModelDynamic
	HelperWithModifiers
	HelperWithKeys
	HelperVShow

	// These come from the server renderer.
	HelperSSRInterpolate
	HelperSSRRenderVNode
	HelperSSRRenderComponent
	HelperSSRRenderSlot
	HelperSSRRenderSlotInner
	HelperSSRRenderClass
	HelperSSRRenderStyle
	HelperSSRRenderAttrs
	HelperSSRRenderAttr
	HelperSSRRenderDynamicAttr
	HelperSSRRenderList
	HelperSSRIncludeBooleanAttr
	HelperSSRLooseEqual
	HelperSSRLooseContain
	HelperSSRRenderDynamicModel
	HelperSSRGetDynamicModelProps
	HelperSSRRenderTeleport
	HelperSSRRenderSuspense
	HelperSSRGetDirectiveProps
	HelperEnd
)

// localNames are the helpers' names in generated code: the export's name after an underscore.
var localNames = [HelperEnd]string{
	HelperFragment: "_Fragment", HelperTeleport: "_Teleport", HelperSuspense: "_Suspense", HelperKeepAlive: "_KeepAlive",
	HelperBaseTransition: "_BaseTransition", HelperTransition: "_Transition", HelperTransitionGroup: "_TransitionGroup",
	HelperOpenBlock: "_openBlock", HelperCreateBlock: "_createBlock", HelperCreateElementBlock: "_createElementBlock",
	HelperCreateVNode: "_createVNode", HelperCreateElementVNode: "_createElementVNode", HelperCreateComment: "_createCommentVNode",
	HelperCreateText: "_createTextVNode", HelperCreateStatic: "_createStaticVNode", HelperResolveComponent: "_resolveComponent",
	HelperResolveDynamicComponent: "_resolveDynamicComponent", HelperResolveDirective: "_resolveDirective",
	HelperResolveFilter: "_resolveFilter", HelperWithDirectives: "_withDirectives", HelperRenderList: "_renderList",
	HelperRenderSlot: "_renderSlot", HelperCreateSlots: "_createSlots", HelperToDisplayString: "_toDisplayString",
	HelperMergeProps: "_mergeProps", HelperNormalizeClass: "_normalizeClass", HelperNormalizeStyle: "_normalizeStyle",
	HelperNormalizeProps: "_normalizeProps", HelperGuardReactiveProps: "_guardReactiveProps", HelperToHandlers: "_toHandlers",
	HelperCamelize: "_camelize", HelperToHandlerKey: "_toHandlerKey", HelperSetBlockTracking: "_setBlockTracking",
	HelperWithCtx: "_withCtx", HelperUnref: "_unref", HelperIsRef: "_isRef", HelperWithMemo: "_withMemo", HelperIsMemoSame: "_isMemoSame",
	HelperVModelRadio: "_vModelRadio", HelperVModelCheckbox: "_vModelCheckbox", HelperVModelText: "_vModelText",
	HelperVModelSelect: "_vModelSelect", HelperVModelDynamic: "_vModelDynamic", HelperWithModifiers: "_withModifiers",
	HelperWithKeys: "_withKeys", HelperVShow: "_vShow",

	HelperSSRInterpolate: "_ssrInterpolate", HelperSSRRenderVNode: "_ssrRenderVNode", HelperSSRRenderComponent: "_ssrRenderComponent",
	HelperSSRRenderSlot: "_ssrRenderSlot", HelperSSRRenderSlotInner: "_ssrRenderSlotInner", HelperSSRRenderClass: "_ssrRenderClass",
	HelperSSRRenderStyle: "_ssrRenderStyle", HelperSSRRenderAttrs: "_ssrRenderAttrs", HelperSSRRenderAttr: "_ssrRenderAttr",
	HelperSSRRenderDynamicAttr: "_ssrRenderDynamicAttr", HelperSSRRenderList: "_ssrRenderList",
	HelperSSRIncludeBooleanAttr: "_ssrIncludeBooleanAttr", HelperSSRLooseEqual: "_ssrLooseEqual",
	HelperSSRLooseContain: "_ssrLooseContain", HelperSSRRenderDynamicModel: "_ssrRenderDynamicModel",
	HelperSSRGetDynamicModelProps: "_ssrGetDynamicModelProps", HelperSSRRenderTeleport: "_ssrRenderTeleport",
	HelperSSRRenderSuspense: "_ssrRenderSuspense", HelperSSRGetDirectiveProps: "_ssrGetDirectiveProps",
}

// HelperNamed finds a helper by the name of its export.
func HelperNamed(name string) Helper {
	return Helper(max(0, slices.IndexFunc(localNames[:], func(local string) bool { return local != "" && local[1:] == name })))
}

type HelperSet [2]uint64

// Use adds h to the set and returns its name in generated code.
func (s *HelperSet) Use(h Helper) string {
	s[h>>6&1] |= 1 << (h & 63)
	return localNames[h]
}

func (s *HelperSet) Has(h Helper) bool { return s[h>>6&1]&(1<<(h&63)) != 0 }

// Patch flags tell the runtime what can change in a vnode.
const (
	PatchText          = 1
	PatchClass         = 2
	PatchStyle         = 4
	PatchProps         = 8
	PatchFullProps     = 16
	PatchNeedHydration = 32
	PatchStable        = 64
	PatchKeyed         = 128
	PatchUnkeyed       = 256
	PatchNeedPatch     = 512
	PatchDynamicSlots  = 1024
	PatchDevRoot       = 2048
	PatchCached        = -1
)

// Local returns the helper's name in generated code.
func (h Helper) Local() string { return localNames[h] }

// export returns the name under which the runtime exports the helper.
func (h Helper) export() string { return localNames[h][1:] }
