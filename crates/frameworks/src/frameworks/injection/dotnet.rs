//! `Microsoft.Extensions.DependencyInjection`: `AddScoped<IClock, Clock>()` and its kin.

use rutter_model::{Expr, Kind, LanguageId};
use rutter_resolve::Symbol;

use super::{add_calls, is_test, own_type, register};
use crate::announce::Announcements;
use crate::framework::Framework;
use crate::reader::{Call, Reader, Term};
use crate::writer::Writer;

const REGISTRATIONS: &[&str] = &["Singleton", "Scoped", "Transient", "HostedService", "HttpClient", "DbContext"];

/// A class that is injected into need not name the container.
pub(crate) static FRAMEWORK: Framework = Framework {
    paths: Some(|path| path.ends_with(".cs")),
    announce: Some(announce),
    derive,
    ..Framework::new("ASP.NET", LanguageId::CSharp)
};

/// Each with the service, and the class that is made for it.
fn registrations<'a>(reader: &mut Reader<'_, 'a>) -> Vec<(Call<'a>, Symbol<'a>, Symbol<'a>)> {
    let is_registration =
        |name: &str| name.trim_start_matches("Try").strip_prefix("Add").is_some_and(|it| REGISTRATIONS.contains(&it));
    let mut found = Vec::new();
    for call in reader.calls_if(is_registration) {
        let Expr::Call { callee, .. } = call.term.expr() else { continue };
        let Expr::Apply { args, .. } = call.term.at(callee).expr() else { continue };
        let types = Vec::from_iter(call.term.file.list(args).iter().map(|ty| named_type(reader, call.term.at(ty))));
        // A factory or an instance takes the place of the constructor.
        let is_made = call.term.arguments().is_empty() || matches!(call.name, "AddHttpClient" | "AddDbContext");
        if let (Some(&Some(service)), Some(&Some(class))) = (types.first(), types.last())
            && is_made
            && reader.target(call.term).is_none()
        {
            found.push((call, service, class));
        }
    }
    found
}

/// A type parameter stands for more than its bound.
fn named_type<'a>(reader: &mut Reader<'_, 'a>, written: Term<'a>) -> Option<Symbol<'a>> {
    own_type(reader, written).filter(|ty| written.name().split('`').next() == Some(ty.name().text))
}

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    if !is_test(reader.home().path()) {
        registrations(reader).into_iter().for_each(|(_, service, class)| register(out, service, class));
    }
}

fn derive(writer: &mut Writer<'_, '_>) {
    for (call, _, class) in registrations(writer) {
        let mut constructors = writer.members(class);
        constructors.retain(|it| it.row().is_some_and(|def| def.kind() == Kind::Constructor));
        writer.runs(call.site, if let [only] = constructors[..] { only } else { class });
    }
    add_calls(writer, |_, _| true);
}
