//! English plurals, by the default rules of Rails, with which Laravel's agree for the names that tables and resources have.

const UNCOUNTABLE: &[&str] =
    &["equipment", "information", "rice", "money", "species", "series", "fish", "sheep", "jeans", "police", "news"];

/// The endings of a singular and of its plural. The first that fits applies, and `^` is the start of a word.
#[rustfmt::skip]
const ENDINGS: &[(&str, &str)] = &[
    ("person", "people"), ("^human", "^humans"), ("man", "men"), ("child", "children"), ("move", "moves"), ("zombie", "zombies"),
    ("movie", "movies"), ("database", "databases"), ("quiz", "quizzes"), ("matrix", "matrices"), ("vertex", "vertices"),
    ("index", "indices"), ("^ox", "^oxen"), ("^mouse", "^mice"), ("^axis", "^axes"), ("alias", "aliases"), ("status", "statuses"),
    ("bus", "buses"), ("octopus", "octopi"), ("virus", "viri"), ("analysis", "analyses"), ("diagnosis", "diagnoses"),
    ("thesis", "theses"), ("crisis", "crises"), ("synopsis", "synopses"), ("medium", "media"), ("datum", "data"),
    ("tomato", "tomatoes"), ("hive", "hives"), ("tive", "tives"), ("life", "lives"), ("knife", "knives"), ("wife", "wives"),
    ("lf", "lves"), ("rf", "rves"), ("ay", "ays"), ("ey", "eys"), ("oy", "oys"), ("quy", "quies"), ("uy", "uys"), ("y", "ies"),
    ("x", "xes"), ("ch", "ches"), ("ss", "sses"), ("sh", "shes"),
];

pub(crate) fn plural(name: &str) -> String {
    inflect(name, ENDINGS.iter().copied()).unwrap_or_else(|| format!("{}s", name.strip_suffix('s').unwrap_or(name)))
}

pub(crate) fn singular(name: &str) -> String {
    let both_ways = ENDINGS.iter().flat_map(|&(one, many)| [(many, one), (one, one)]);
    inflect(name, both_ways).unwrap_or_else(|| name.strip_suffix('s').unwrap_or(name).to_owned())
}

fn inflect<'e>(name: &str, mut endings: impl Iterator<Item = (&'e str, &'e str)>) -> Option<String> {
    let (start, word) = name.split_at(name.rfind(['_', '-']).map_or(0, |at| at + 1));
    if UNCOUNTABLE.contains(&word) {
        return Some(name.to_owned());
    }
    let word = format!("^{word}");
    endings.find_map(|(from, to)| Some([start, word.strip_suffix(from)?, to].concat().replace('^', "")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_gives_the_other() {
        let pairs = [("story", "stories"), ("api_key", "api_keys"), ("person", "people"), ("address", "addresses")];
        for (one, many) in pairs.into_iter().chain([("status", "statuses"), ("news", "news"), ("shelf", "shelves")]) {
            assert_eq!((plural(one), singular(many), singular(one)), (many.into(), one.into(), one.into()));
        }
    }
}
