//! The review tools and `rutter review`, through the built binary.

mod chunks;
mod command;
mod coverage;
mod ledger;
mod scripts;
mod steps;
mod syntax;

use serde_json::{Value, json};

use crate::support::{Client, Project};

const CART: &str = "\
class Cart:
    def total(self, tax):
        return tax + 1

def discount(cart):
    return 1
";

const CHECKOUT: &str = "\
from cart import Cart, discount

def pay(cart: Cart):
    return cart.total(1) - discount(cart)
";

const UNSAFE: &str = "function run(text) {\n  return eval(text);\n}";
const SAFE: &str = "function run(text) {\n  return JSON.parse(text);\n}";

fn shop() -> Project {
    let project = Project::new(&[("cart.py", CART), ("checkout.py", CHECKOUT)]);
    ["init -q -b main", "add -A", "commit -q -m first"].iter().for_each(|words| drop(project.git(words)));
    project
}

/// The exit code and the JSON of `rutter review`.
fn report(project: &Project, flags: &[&str]) -> (i32, Value) {
    let done = project.try_run(&[&["review", "--json"], flags].concat());
    (done.code, serde_json::from_str(&done.stdout).unwrap_or_else(|_| panic!("{done:?}")))
}

fn findings(project: &Project) -> Vec<String> {
    let describe = |it: &Value| format!("{}:{} {} {}", it["file"], it["line"], it["severity"], it["rule"]);
    report(project, &[]).1["findings"].as_array().unwrap().iter().map(|it| describe(it).replace('"', "")).collect()
}

/// A server with one review open.
struct Reviewer {
    client: Client,
    id: Value,
}

impl Reviewer {
    fn start(project: &Project, steps: &[&str]) -> Self {
        let mut client = project.serve(&[]);
        let id = client.json("review_start", json!({"steps": steps}))["reviewId"].clone();
        Self { client, id }
    }

    /// For step 1, unless `more` says otherwise.
    fn arguments(&self, file: &str, more: Value) -> Value {
        let mut arguments = json!({"review_id": self.id, "step": 1, "file": file});
        arguments.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        arguments
    }

    fn chunk(&mut self, file: &str, more: Value) -> Value {
        self.client.json("review_chunk", self.arguments(file, more))
    }

    /// The verdict and the step's status.
    fn outcome(&mut self, file: &str, more: Value) -> String {
        let result = self.chunk(file, more);
        format!("{} {}", result["verdict"].as_str().unwrap(), result["stepStatus"].as_str().unwrap())
    }

    fn status(&mut self) -> Value {
        self.client.json("review_status", json!({"review_id": self.id}))["reviews"][0].clone()
    }
}
