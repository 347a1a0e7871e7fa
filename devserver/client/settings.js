// The server answers for this file with the project's own server.hmr settings.
export default { off: false, noOverlay: false, protocol: '', host: '', port: 0, path: '' }
