//! The memory tools and commands.

mod anchors;
mod corrections;
mod exchange;
mod first_release;
mod following;
mod journeys;
mod mobile;
mod moves;
mod notes;
mod retrieval;
mod safety;
mod sessions;
mod shapes;
mod upgrade;

use serde_json::{Value, json};

use crate::support::{Client, Project, column};

const CART: &str = "\
class Cart:
    def total(self, rate):
        subtotal = sum(item.price for item in self.items)
        return round(subtotal * rate, 2)


def checkout(cart: Cart):
    return cart.total(1.2)
";

fn shop() -> Project {
    Project::new(&[("shop/cart.py", CART)])
}

fn committed_shop() -> Project {
    let project = shop();
    project.git("init -q -b main");
    commit(&project);
    project
}

fn commit(project: &Project) {
    project.git("add -A");
    project.git("commit -q -m change");
}

fn serve(project: &Project) -> Client {
    project.serve(&["--structured"])
}

/// Stores a note, with more arguments in `rest`, and gives its id.
fn store(client: &mut Client, content: &str, mut rest: Value) -> String {
    rest["content"] = content.into();
    client.json("memory_store", rest)["memoryId"].as_str().unwrap().into()
}

fn found(client: &mut Client, arguments: Value) -> Vec<String> {
    column(&client.json("memory_retrieve", arguments)["memories"], "id")
}

fn note(client: &mut Client, id: &str) -> Value {
    client.json("memory_retrieve", json!({"memory_id": id}))["memories"][0].take()
}
