//! Clusters, their labels, and the hubs that they suggest.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;

use serde_json::{Value, json};

use crate::support::{Project, column, finish};

/// Two features, each spread over the same four layers.
fn features() -> Project {
    let project = Project::new(&[]);
    for (feature, words) in
        [("invoice", "tax amount payer refund debt"), ("parcel", "courier depot weight address van")]
    {
        let mut lower = None;
        for layer in ["tables", "rules", "views", "pages"] {
            let (import, body) = lower.replace(layer).map_or((String::new(), "pass".into()), |lower| {
                (format!("from {lower}.{feature} import {feature}_{lower}\n"), format!("{feature}_{lower}()"))
            });
            let helpers =
                words.split(' ').map(|word| format!("def {word}_of_{feature}(): pass\ndef check_{word}(): pass\n"));
            let text = format!("{import}def {feature}_{layer}(): {body}\n{}", helpers.collect::<String>());
            project.write(&format!("{layer}/{feature}.py"), text);
        }
    }
    project
}

#[test]
fn files_group_by_feature_and_become_suggested_hubs() {
    let project = features();
    let found = project.call("code_architecture", json!({"view": "clusters"}));
    assert_eq!(found, project.call("code_architecture", json!({"view": "clusters"})));
    assert_eq!(column(&found["clusters"], "size"), ["4", "4"]);
    for cluster in found["clusters"].as_array().unwrap() {
        let name = format!("/{}.py", cluster["terms"][0].as_str().unwrap());
        assert!(
            cluster["files"].as_array().unwrap().iter().all(|it| it.as_str().unwrap().ends_with(&name)),
            "{cluster}"
        );
    }
    let opened = project.call("code_architecture", json!({"view": "clusters", "cluster": "1"}));
    assert!(column(&opened["communities"][0]["symbols"], "name").iter().all(|name| name.starts_with("invoice")));

    assert_eq!(project.root().join(".rutter/hubs/suggested").read_dir().unwrap().count(), 2);
    project.write("docs/money.md", "# Money\n[[rules/invoice.py]]\n");
    let hubs = project.call("knowledge_query", json!({"view": "hubs"}));
    assert_eq!(column(&hubs["results"], "kind"), ["hub", "suggested", "suggested"]);
}

#[test]
fn the_parts_of_what_is_opened_come_with_their_dependencies() {
    let project = Project::new(&[]);
    for (feature, extra) in [("invoice", ""), ("parcel", "import invoice.base\n")] {
        project.write(&format!("{feature}/base.py"), format!("{extra}def {feature}_base(): pass\n"));
        for user in ["a", "b", "c"] {
            let text = format!("from {feature}.base import {feature}_base\ndef {feature}_{user}(): {feature}_base()\n");
            project.write(&format!("{feature}/{user}.py"), text);
        }
    }
    let pairs = |cluster: &str| {
        let found = project.call("code_architecture", json!({"view": "clusters", "cluster": cluster}));
        let [from, to] = ["from", "to"].map(|end| column(&found["dependencies"], end));
        let mut pairs = Vec::from_iter(from.iter().zip(to).map(|(from, to)| format!("{from} > {to}")));
        pairs.sort();
        pairs
    };
    assert_eq!(pairs(""), ["1 > 2"]);
    assert_eq!(pairs("1"), ["a", "b", "c"].map(|user| format!("parcel/{user}.py > parcel/base.py")));
}

/// Answers one request on loopback.
fn chat_server(status: u16, reply: Value) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let mut stream = BufReader::new(listener.accept().unwrap().0);
        let head = stream.by_ref().lines().map(|line| line.unwrap().to_lowercase());
        let head: Vec<String> = head.take_while(|line| !line.is_empty()).collect();
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok()).unwrap();
        stream.read_exact(&mut vec![0; length]).unwrap();
        let (status, reply) = (if head[0].contains("/chat") { status } else { 404 }, reply.to_string());
        write!(stream.get_mut(), "HTTP/1.1 {status} X\r\nContent-Length: {}\r\n\r\n{reply}", reply.len()).unwrap();
    });
    address
}

#[test]
fn a_chat_model_names_clusters_and_its_failure_leaves_the_terms() {
    let project = features();
    let ask = |model: &str, host: &str, address: String| {
        let mut command = project.command(&["architecture", "clusters"]);
        finish(command.env(model, "small").env(host, address), "").stdout
    };
    let message = json!({"content": "Here:\n- 1: **Billing**\n2: Shipping\n9: Nothing"});
    let ollama = ask("OLLAMA_CHAT_MODEL", "OLLAMA_HOST", chat_server(200, json!({"message": message})));
    assert!(ollama.contains("\n1 Billing (4 files") && ollama.contains("\n2 Shipping ("), "{ollama}");
    let reply = json!({"choices": [{"message": message}]});
    assert_eq!(ask("OPENAI_CHAT_MODEL", "OPENAI_BASE_URL", chat_server(200, reply)), ollama);
    let failed = ask("OLLAMA_CHAT_MODEL", "OLLAMA_HOST", chat_server(500, json!({"error": "no memory"})));
    assert!(failed.contains("no memory. Check OLLAMA_CHAT_MODEL") && failed.contains("\n1 invoice"), "{failed}");
}
