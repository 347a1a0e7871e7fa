package output

import (
	"slices"

	"github.com/esvue/esvue/internal/build/urls"
	"github.com/esvue/esvue/internal/js"
)

// preloadsOf lists, as strings, the URLs to fetch when host imports target: the scripts that it needs, and its CSS.
func (o *output) preloadsOf(target, host *chunk, loaded []*chunk) []string {
	var files []string
	if !o.Config.NoModulePreload {
		files = pathsOf(slices.DeleteFunc(target.imported(), func(c *chunk) bool { return slices.Contains(loaded, c) }))
	}
	if len(files) == 1 && len(target.sheets) == 0 {
		return nil // import() fetches it just as soon
	}
	files = append(files, target.sheets...)
	for i, file := range files {
		files[i] = js.Quote(urls.Relative(host.Path, file))
	}
	return files
}

const preloadName = "__preload__"

// preloadFunction links each URL once, and runs load when the sheets among them have arrived. A sheet that fails is
// announced by Vite's event, and tried again the next time.
const preloadFunction = `function ` + preloadName + `(urls,load){` +
	`let d=document,nonce=d.querySelector("meta[property=csp-nonce]")?.nonce;` +
	`return Promise.all(urls.map(url=>{` +
	`let href=new URL(url,import.meta.url).href,css=href.endsWith(".css"),rel=css?"stylesheet":"modulepreload",` +
	`link=[...d.querySelectorAll("link")].find(l=>l.href==href&&l.rel==rel);` +
	`if(!link){link=Object.assign(d.createElement("link"),{rel,crossOrigin:"",href},nonce&&{nonce});` +
	`if(css)link.ready=new Promise((done,fail)=>{link.onload=done;link.onerror=()=>{link.remove();fail(Error("Could not load "+href))}});` +
	`d.head.append(link)}return link.ready})).then(load).catch(payload=>{` +
	`if(dispatchEvent(Object.assign(new Event("vite:preloadError",{cancelable:!0}),{payload})))throw payload})}` + "\n"
