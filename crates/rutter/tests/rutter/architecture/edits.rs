//! A server keeps what it has scanned from edit to edit. It must answer as a new process does.

use serde_json::json;

use super::routes::project;
use crate::support::column;

const SHOP: &str = r#"
== site/urls.py
from django.urls import include, path
urlpatterns = [path("shop/", include("shop.urls"))]
== shop/urls.py
from django.urls import path
from shop.views import basket
from shop.names import BASKET
urlpatterns = [path(BASKET, basket)]
== shop/names.py
BASKET = "basket/"
== shop/views.py
def basket(request): pass
== config/routes.rb
Rails.application.routes.draw do
  get 'orders', to: 'orders#index'
end
== server.py
class Stock(StockServicer):
    def Count(self, request): pass
"#;

#[test]
fn routes_follow_edits_to_the_files_that_they_rest_on() {
    let project = project(SHOP);
    let mut server = project.serve(&["--structured"]);
    let mut last = server.json("code_architecture", json!({"view": "routes"}));
    for (path, text) in [
        ("shop/views.py", Some("def other(): pass\ndef basket(request): pass\n")),
        ("shop/names.py", Some("BASKET = \"cart/\"\n")),
        ("shop/views.py", Some("def other(): pass\n")),
        ("shop/views.py", Some("def basket(request): pass\n")),
        ("site/shop/urls.py", Some("from django.urls import path\nurlpatterns = []\n")),
        ("site/shop/urls.py", None),
        ("app/orders_controller.rb", Some("class OrdersController\n  def index\n  end\nend\n")),
        ("app/orders_controller.rb", None),
        ("web/pages/api/ping.js", Some("export default function ping() {}\n")),
        ("web/api.js", Some("export const ping = () => fetch('/api/ping');\n")),
        ("web/pages/api/ping.js", None),
        ("stock.proto", Some("service Stock { rpc Count (Item) returns (Number); }\n")),
        ("client.py", Some("def count(channel): StockStub(channel).Count(1)\n")),
        ("stock.proto", None),
    ] {
        match text {
            Some(text) => project.write(path, text),
            None => std::fs::remove_file(project.root().join(path)).unwrap(),
        }
        let found = server.json("code_architecture", json!({"view": "routes"}));
        assert_eq!(found, project.call("code_architecture", json!({"view": "routes"})), "{path}: {text:?}");
        assert_ne!(found, last, "{path}: {text:?}");
        last = found;
    }
}

#[test]
fn a_trace_follows_a_request_from_when_it_is_written_until_it_changes() {
    let project = project(SHOP);
    let mut server = project.serve(&["--structured"]);
    // The list of patterns names the view, and the route runs it.
    let mut callers = || column(&server.json("code_trace", json!({"symbol": "basket"}))["results"], "file");
    assert_eq!(callers(), ["shop/urls.py", "shop/urls.py"]);
    project.write("web/api.js", "export const show = () => fetch('/shop/basket/');\n");
    assert_eq!(callers(), ["shop/urls.py", "shop/urls.py", "web/api.js"]);
    project.write("shop/views.py", "def other(): pass\ndef basket(request): pass\n");
    assert_eq!(callers(), ["shop/urls.py", "shop/urls.py", "web/api.js"]);
    project.write("shop/names.py", "BASKET = \"cart/\"\n");
    assert_eq!(callers(), ["shop/urls.py", "shop/urls.py"]);
}

#[test]
fn resources_follow_edits() {
    let project = project("\n== compose.yaml\nservices:\n  web:\n    image: nginx\n");
    let mut server = project.serve(&["--structured"]);
    let mut names =
        || column(&server.json("code_architecture", json!({"view": "infrastructure"}))["resources"], "name");
    assert_eq!(names(), ["web"]);
    project.write("a/compose.yaml", "services:\n  db:\n    image: postgres\n");
    assert_eq!(names(), ["db", "web"]);
    std::fs::remove_file(project.root().join("compose.yaml")).unwrap();
    assert_eq!(names(), ["db"]);
}
