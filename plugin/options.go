package plugin

import "github.com/esvue/esvue/sfc"

// Options configure the plugin. The zero value works.
//
// The rest comes from the build: its mode from the definition of process.env.NODE_ENV (without one, production when
// the build minifies, as in esbuild), and source maps from its Sourcemap option.
type Options struct {
	// Root is the project's folder. Scope ids and the names in the output come from paths relative to it, so they are
	// the same on any machine. The default is the build's working directory.
	Root string

	// Mode is "production" or "development", in place of what the build says.
	Mode string

	// Filter is a regular expression for the paths of components. The default is `\.vue$`; Before can turn files of
	// another kind, such as Markdown, into components.
	Filter string

	// Exclude leaves some of those files, by absolute path, to other plugins.
	Exclude func(path string) bool

	// SSR compiles for rendering on a server, and enters each rendered component in ssrContext.modules.
	SSR bool

	// Vapor compiles every component for Vapor mode, but for those with only a plain <script>, as plugin-vue's
	// features.vapor does. The vapor attribute needs no option.
	Vapor bool

	// SeparateRender keeps _sfc_render beside the script in production too, instead of inlining the template in setup().
	SeparateRender bool

	// HMR gives each component an __hmrId and a record in Vue's hot-update runtime, and fills Component.Hashes.
	HMR bool

	// ComponentID gives a component, by its path from Root and its source, its scope id without "data-v-". Hot updates need
	// one that does not depend on the source. The default is a hash.
	ComponentID func(name, source string) string

	// Template holds the template compiler's options, and the caller's own transforms.
	Template sfc.TemplateSettings

	// GlobalTypeFiles are the absolute paths of files whose ambient types every component may use for its props.
	GlobalTypeFiles []string

	// PropsDestructure says what destructuring the result of defineProps does.
	PropsDestructure sfc.PropsDestructure

	// AbsoluteAssets turns absolute asset URLs in templates ("/logo.png") into imports, like relative ones.
	AbsoluteAssets bool

	// CustomElement says, by absolute path, which files are custom elements, whose styles go into the component.
	// The default is those that end in ".ce.vue".
	CustomElement func(path string) bool

	// CustomBlock turns a custom block, such as <i18n>, into a module: it sets Code and Loader. The module needs
	// a default export; if that is a function, it is called with the component. A block left with no Loader is
	// ignored, as all are when CustomBlock is nil.
	CustomBlock Step

	// Before and After run around the compiler, at each load of a component: Before on the text of the .vue file,
	// After on the module that it became. Outside esbuild's "file" namespace, Before gets no text and may supply it.
	Before, After Step

	// Preprocess turns a <style> block into plain CSS, and a <template> in another language into HTML. It sees every
	// style block, plain ones too, before scoping. The default runs the project's own Sass, Less, Stylus, Pug, PostCSS
	// and Tailwind, on blocks and on imported files; whoever replaces it also loads such files.
	Preprocess Step

	// AfterStyle runs on each <style> block's finished CSS, at each load. It takes the sheet over by changing Loader:
	// then Code goes to esbuild as it is.
	AfterStyle Step

	// QuickStyle says whether a <style> block's chain will wait for no other process. If that holds for all of a
	// component's blocks, they run while their imports are resolved, and AfterStyle may set Module.External.
	QuickStyle func(lang, text string) bool

	// CSSModules configures <style module>. Its Root and Load default to the build's.
	CSSModules sfc.ModuleOptions

	// SassPrelude is put before each Sass block and file by the default Preprocess.
	SassPrelude string
}
