//! Telling a word that is written like code, and is none, from the name of a symbol.

/// What a name is, if one of these stands beside it.
const CODE_NOUNS: &str = "function func fn def method class struct enum trait interface type constant const macro \
    property attribute field member helper handler callback decorator hook component module constructor routine call";
const OTHER_NOUNS: &str = "branch remote tag commit repo repository command subcommand script target task job stage \
    step flag option setting key column table database schema queue topic bucket channel cluster namespace container \
    image environment env profile user role group label header cookie folder directory package extra feature";
/// What follows these is a command.
const COMMAND_VERBS: &str = "run ran running execute install";
const DETERMINERS: &str = "the a an our your their its this that each every any";
/// These name branches, stages and commands more often than symbols.
const COMMON_NAMES: &str = "main master develop dev trunk origin upstream head staging production prod release test \
    build deploy install lint start make default latest true false null none";
/// Products and standards that are spelt as a class or variable is.
const PRODUCTS: &str = "ActiveMQ AirPlay AirTable AlmaLinux AngularJS AppEngine AppImage AppSync AppVeyor ArgoCD \
    AsyncAPI AutoCAD BigQuery BigTable BitBucket BitLocker BitTorrent BrowserStack BuildKit CentOS ChatGPT ChromeOS \
    CircleCI ClickHouse ClickUp CloudFlare CloudFormation CloudFront CloudTrail CloudWatch CocoaPods CodeBuild CodeQL \
    CoffeeScript DataDog DevOps DevTools DigitalOcean DockerHub DocuSign DoorDash DropBox eBay eBPF eCommerce \
    ElastiCache ElasticSearch EventBridge FaceTime FastAPI FedEx FireFox FreeBSD GitBook GitHub GitLab GitOps GoDaddy \
    GoLand GraalVM GraphQL gRPC HashiCorp HubSpot HuggingFace iCloud IntelliJ iOS iPad iPadOS iPhone IPv4 IPv6 iTerm \
    iTunes JavaDoc JavaScript JetBrains jQuery LangChain LastPass LaTeX LaunchDarkly LibreOffice LinkedIn LocalStack \
    MacBook macOS MailChimp MailGun MasterCard MinIO mTLS NestJS NetBSD NetSuite NewRelic NextJS NixOS NodeJS NuGet \
    NumPy OneDrive OpenAI OpenAPI OpenBSD OpenCV OpenGL OpenID OpenJDK OpenSearch OpenShift OpenSSH OpenSSL OpenStack \
    OpenTelemetry OpenVPN PagerDuty PayPal PgBouncer PhpStorm PlayStation PostGIS PostHog PowerBI PowerPoint \
    PowerShell PyCharm PyPI PyTorch QuickBooks RabbitMQ ReactJS RedHat RubyGems SageMaker SalesForce SciPy SendGrid \
    ServiceNow SharePoint SonarQube StackOverflow SwiftUI TeamCity TensorFlow TestFlight TikTok tRPC tvOS TypeScript \
    VirtualBox VueJS watchOS WebAssembly WebGL WebKit WebRTC WebSocket WebSockets WebStorm WeChat WhatsApp WiFi \
    WireGuard WooCommerce WordPress YouTube YubiKey ZenDesk ZeroMQ ZooKeeper";

/// Whether the words around `name` leave it in doubt that it is code. It is a single word, with no call after it.
pub(super) fn is_in_doubt(name: &str, is_quoted: bool, before: &str, after: &str) -> bool {
    let previous = before.strip_suffix(' ').and_then(|text| text.rsplit(|c: char| !c.is_alphabetic()).next());
    let next = after.strip_prefix(' ').and_then(|text| text.split(|c: char| !c.is_alphabetic()).next());
    let (previous, next) = (previous.unwrap_or_default(), next.unwrap_or_default());
    // The verbs in "`total` calls" and "`total` flags" are no plurals, so only a singular counts.
    let is_beside = |nouns| is_in(nouns, previous) || is_in(nouns, next);
    if is_beside(CODE_NOUNS) {
        return false;
    }
    if !is_quoted {
        let is_database =
            ["DB", "SQL"].iter().any(|ending| name.ends_with(ending)) && name.starts_with(char::is_uppercase);
        return is_database || PRODUCTS.split(' ').any(|product| product == name);
    }
    let is_plain = name.chars().all(char::is_lowercase);
    let describes_next = is_in(DETERMINERS, previous) && !next.is_empty();
    is_in(OTHER_NOUNS, next) && (is_plain || describes_next)
        || is_plain && (describes_next || is_beside(OTHER_NOUNS) || is_in(COMMAND_VERBS, previous))
        || name.chars().all(|c| c.is_lowercase() == is_plain) && is_in(COMMON_NAMES, name)
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}
