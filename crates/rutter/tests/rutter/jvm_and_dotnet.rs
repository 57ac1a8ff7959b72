//! Java, Kotlin, C# and their templates, as an agent asks about them.

use serde_json::json;

use crate::support::Project;

fn callers(project: &Project, symbol: &str) -> String {
    project.serve(&[]).text("code_trace", json!({"symbol": symbol, "view": "callers"}))
}

const FIRE: &str = "@page \"/fire\"
@inject Firing Firing

<button @onclick=\"Start\">Fire</button>
@if (Firing is { } firing) { <text>it's @firing.ToString()</text> } else { @:cold
}

@code {
    private void Start() => Firing.Ignite(6);
    RenderFragment Hint => @<i title='@(\"é\")'>@* why *@</i>;
}
";
const FIRING: &str = "namespace Web;\npublic class Firing\n{\n    public void Ignite(int cone) { }\n}\n";

#[test]
fn a_method_that_only_a_component_calls_has_its_way_up_to_the_route() {
    let project = Project::new(&[("Web/Pages/Fire.razor", &FIRE.replace('\n', "\r\n")), ("Web/Firing.cs", FIRING)]);
    let direct = callers(&project, "Firing.Ignite");
    assert!(direct.contains("Web/Pages/Fire.razor\n9\tFire.Start: "), "{direct}");
    let impact = project.serve(&[]).text("code_trace", json!({"symbol": "Firing.Ignite", "view": "impact"}));
    assert!(impact.contains("GET /fire"), "{impact}");
}

#[test]
fn a_component_that_is_cut_off_anywhere_is_still_a_class() {
    let cuts = FIRE.char_indices().map(|(at, _)| (format!("Cut{at}.razor"), FIRE[..at].to_owned()));
    let deep = ("CutDeep.razor".to_owned(), "@if (a) { <p>é".repeat(2000));
    let files = Vec::from_iter(cuts.skip(1).chain([deep]));
    let project = Project::new(&Vec::from_iter(files.iter().map(|(path, text)| (&**path, &**text))));
    let answer = project.serve(&[]).text("code_trace", json!({"symbol": "CutDeep", "view": "callers"}));
    assert!(answer.contains("CutDeep.razor"), "{answer}");
}

#[test]
fn a_change_breaks_the_view_that_calls_it() {
    let view = "@model Web.Firing\n<p>@{ Model.Ignite(6); }</p>\n";
    let project = Project::new(&[("Views/Fire.cshtml", view), ("Firing.cs", FIRING)]);
    project.commit_all();
    project.write("Firing.cs", FIRING.replace("int cone", "int cone, int hours"));
    let broken = &project.call("code_changes", json!({}))["broken"];
    assert_eq!((&broken[0]["file"], &broken[0]["line"]), (&json!("Views/Fire.cshtml"), &json!(2)), "{broken}");
}

#[test]
fn no_call_of_kotlin_is_lost() {
    let vat = "class Vat : androidx.lifecycle.ViewModel() {
    fun dip(cloth: String, twice: Boolean) {}
}
fun soak(vat: Vat) = vat.dip(cloth = \"silk\", true)
fun weigh(shop: org.gradle.api.Project) {
    shop.afterEvaluate {
        fun org.gradle.api.provider.Provider<String>.mordants() = 3
        shop.providers.gradleProperty(\"alum\").mordants()
        shop.other.mordants()
    }
}
";
    let project = Project::new(&[("Vat.kt", vat)]);
    for (symbol, line) in [("Vat.dip", "vat.dip(cloth"), ("mordants", "shop.other.mordants()")] {
        let answer = callers(&project, symbol);
        assert!(answer.contains(line), "{answer}");
    }
}

#[test]
fn calling_a_value_calls_its_invoke() {
    let project = Project::new(&[
        ("NextSailing.kt", "class NextSailing {\n    operator fun invoke(pier: Int): Int = pier + 1\n}\n"),
        ("Board.kt", "class Board(private val next: NextSailing) {\n    fun show(): Int = next(2)\n}\n"),
    ]);
    let answer = callers(&project, "NextSailing.invoke");
    assert!(answer.contains("1 call site") && answer.contains("Board.show"), "{answer}");
}
