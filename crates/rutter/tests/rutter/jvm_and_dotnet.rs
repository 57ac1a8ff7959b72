//! Java, Kotlin, C# and their templates, as an agent asks about them.

use expect_test::expect;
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
    expect![[r#"
        root: /tmp/.tmpAw0JFD/project
        method Firing.Ignite (Web/Firing.cs:4): 1 call site
        # call sites
        Web/Pages/Fire.razor
        9	Fire.Start: private void Start() => Firing.Ignite(6);"#]].assert_eq(&callers(&project, "Firing.Ignite"));
    expect![[r#"
        root: /tmp/.tmpAw0JFD/project
        method Firing.Ignite (Web/Firing.cs:4): 2 users within 3 hops
        # users
        Web/Pages/Fire.razor
        9	Fire.Start
        # users, depth 2
        Web/Pages/Fire.razor
        4	Fire [through Fire.Start]"#]]
        .assert_eq(&project.serve(&[]).text("code_trace", json!({"symbol": "Firing.Ignite", "view": "impact"})));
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
    expect![[r#"
        root: /tmp/.tmpVPCZ8k/project
        method Vat.dip (Vat.kt:2): 1 call site
        # call sites
        Vat.kt
        4	soak: fun soak(vat: Vat) = vat.dip(cloth = "silk", true)root: /tmp/.tmpVPCZ8k/project
        function weigh.mordants (Vat.kt:7): no proven callers; unused: nothing else in the project names it"#]].assert_eq(&(callers(&project, "Vat.dip") + &callers(&project, "mordants")));
}
