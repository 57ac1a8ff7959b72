//! How a JavaScript or TypeScript project is laid out.

use serde_json::Value;

use crate::{Conventions, Hooks, Manifest, Names, Package, Typing};

pub(super) static CONVENTIONS: Conventions = Conventions {
    manifests: &[Manifest { file_name: "package.json", ecosystem: "npm", read: npm }],
    index_stems: &["index"],
    hooks: HOOKS,
    ..Conventions::NONE
};

const HOOKS: Hooks = Hooks {
    typing: Typing::Duck,
    protocols: Names(
        "toJSON toString valueOf toLocaleString then next return throw handleEvent *Callback observedAttributes
         formAssociated ngOn* ngAfter* ngDoCheck onModuleInit onModuleDestroy onApplication*
         beforeApplicationShutdown
         canActivate* canDeactivate canMatch intercept transform catch use validate resolve afterInit handleConnection
         handleDisconnect create*Options",
    ),
    loaded: Names(
        "GET HEAD POST PUT PATCH DELETE OPTIONS ALL getServerSideProps getStatic* generate* metadata viewport
         config runtime dynamic* revalidate maxDuration middleware proxy register loader action clientLoader
         clientAction meta links headers handle* ErrorBoundary HydrateFallback Layout Route load actions prerender
         ssr csr trailingSlash entries match collections onRequest* up down seed handler main activate deactivate
         setup teardown",
    ),
    settings_files: Names("*.config *.stories *.story *rc"),
    anonymous: Names("default exports export="),
    plain_bases: Names("Object *Error Array Map Set"),
    plain_calls: Names(
        "console JSON Object Array Map Set WeakMap WeakSet Promise String Boolean push unshift add set has includes
         Function bind call apply expect",
    ),
    scanners: Names("glob globSync readdir readdirSync"),
    member_lookups: Names("this[ getOwnPropertyNames("),
    file_lookups: Names("window[ globalThis[ exports[ eval("),
    ..Hooks::UNDECLARED
};

fn npm(_path: &str, text: &str) -> Option<Package> {
    let manifest = super::manifests::parse(text);
    let name = manifest["name"].as_str()?;
    let commands = match &manifest["bin"] {
        // A lone command is named after the package, without its scope.
        Value::String(target) => vec![(name.rsplit('/').next()?.into(), target.clone())],
        Value::Object(each) => each.iter().filter_map(|(name, it)| Some((name.clone(), it.as_str()?.into()))).collect(),
        _ => Vec::new(),
    };
    Some(Package { name: name.into(), commands })
}
