//! Tiptap: an editor's commands are those that extensions add, the project's own among them.

use rutter_model::{Expr, LanguageId};

use super::{entry, start_of_chain};
use crate::announce::{Announcement, Announcements};
use crate::framework::Framework;
use crate::reader::Reader;
use crate::writer::Writer;

pub(crate) static FRAMEWORK: Framework = Framework {
    words: &["addCommands", "chain", "commands", "can", "ChainedCommands", "useEditorState"],
    stubs: r#"
interface _tiptap { (...callbacks: ((...parts: _tiptap[]) => void)[]): _tiptap; [name: string]: _tiptap }
interface _tiptap_members extends _library_members {
  ChainedCommands: _tiptap_commands;
  SingleCommands: _tiptap_commands;
  commands: _tiptap_commands;
  chain(): _tiptap_commands;
  can(): _tiptap_commands;
  attrs: unknown;
  component: unknown;
  config: unknown;
  items: unknown;
  options: unknown;
  props: unknown;
  ref: unknown;
  spec: unknown;
  storage: unknown;
  extensionStorage: unknown;
  callOrReturn(): unknown;
  getAttributes(): unknown;
  getExtensionField(): unknown;
  getMeta(): unknown;
  getState(): unknown;
  someProp(): unknown;
  useEditorState(): unknown;
}
interface _tiptap_commands { (...callbacks: ((props: _tiptap) => void)[]): _tiptap_commands }
interface _tiptap_commands_members {}
"#,
    announce: Some(announce),
    derive,
    ..Framework::new("Tiptap", LanguageId::JavaScript)
};

/// Each method of the object that `addCommands` gives is a command.
fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let home = reader.home();
    let is_tiptap = || home.strings().any(|text| text.starts_with("@tiptap/"));
    for def in home.defs_named("addCommands").filter(|_| is_tiptap()) {
        let hook = reader.own(def);
        let Some(Expr::Record(scope)) = reader.result(hook).get().map(|id| home.expr(id)) else { continue };
        for row in home.bindings().iter().filter(|row| row.scope == scope && row.def.get().is_some()) {
            out.add(&format!("Tiptap {}", home.str(row.name)), Announcement::of(reader.own(row.def)));
        }
    }
}

fn derive(writer: &mut Writer<'_, '_>) {
    for call in writer.every_call() {
        if call.name == "useEditorState" && writer.is(call.term, &["@tiptap/*"]) {
            let selector = call.term.arguments().first().and_then(|&options| entry(writer, options, "selector"));
            let Some(Expr::Function(closure)) = selector.filter(|it| it.file == writer.home()).map(|it| it.expr())
            else {
                continue;
            };
            let home = writer.home();
            if let Some(context) = home.expr_ids().find(|&id| home.expr(id) == Expr::Parameter { closure, index: 0 }) {
                let ty = writer.stub("_tiptap", &[]);
                let typed = writer.instance(ty);
                writer.replace(context, typed);
            }
            continue;
        }
        let Some(receiver) = call.term.receiver() else { continue };
        let start = start_of_chain(receiver, |name| !matches!(name, "chain" | "can"));
        let is_command = matches!(start.name(), "chain" | "can" | "commands") && writer.target(call.term).is_none()
            || writer.types(receiver.file, receiver.id).first().is_some_and(|ty| ty.path == "_tiptap_commands");
        let commands = if is_command { writer.announced(&format!("Tiptap {}", call.name)) } else { Vec::new() };
        for (index, command) in commands.into_iter().filter_map(|it| it.symbol).enumerate() {
            if index == 0 {
                let command = writer.link(command);
                writer.redirect_alone(call, command);
            } else {
                writer.runs(call.site, command);
            }
        }
    }
}
