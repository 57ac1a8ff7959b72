//! How a Ruby project is laid out.

use crate::{Conventions, Hooks, Manifest, Names, Package, Typing};

pub(super) static CONVENTIONS: Conventions = Conventions {
    manifests: &[Manifest { file_name: ".gemspec", ecosystem: "gem", read: gemspec }],
    entry_files: &["config.ru"],
    hooks: HOOKS,
    ..Conventions::NONE
};

const HOOKS: Hooks = Hooks {
    typing: Typing::Duck,
    entry_points: Names(
        "initialize initialize_* method_missing respond_to_missing? const_missing inherited included extended
         prepended method_added",
    ),
    implicit: Names(
        "*= call each coerce hash eql? to_s to_str to_a to_ary to_h to_hash to_i to_int to_proc to_io to_path
         inspect succ deconstruct deconstruct_keys",
    ),
    protocols: Names(
        "to_* as_json marshal_dump marshal_load encode_with init_with read write close flush rewind perform
         render_in cache_key persisted? model_name message",
    ),
    plain_bases: Names("Object BasicObject Exception *Error Comparable Enumerable Singleton"),
    plain_calls: Names("Kernel Array Hash puts p raise push is_a? kind_of? instance_of?"),
    settings_files: Names("bin config initializers environments"),
    private_hooks: Names("*"),
    reopened: Names(
        "Object BasicObject Kernel Module Class String Symbol Integer Float Numeric Array Hash Range Regexp Set
         Struct Time Date DateTime File Dir IO Proc Thread Exception NilClass TrueClass FalseClass Enumerable
         Comparable Logger Pathname Net URI JSON YAML CSV ERB OpenSSL Gem Bundler Rake Rack Rails RSpec Minitest
         Active* Action*",
    ),
    scanners: Names("descendants subclasses inherited each_object"),
    scanned: Names("*Policy *Serializer *Decorator"),
    reflection: Names("send public_send __send__ respond_to try const_get constantize safe_constantize"),
    member_lookups: Names("send( instance_methods constants"),
    ..Hooks::UNDECLARED
};

fn gemspec(_path: &str, text: &str) -> Option<Package> {
    Package::in_script(r#"(?m)^\s*\w+\.name\s*=\s*["']([^"'\n]+)"#, text)
}
