// Prints the call gold of the C# files in a folder, in the format of score_calls.py. roslyn_gold.py builds and runs it.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var (root, references) = (args[0], args[1..]);
var options = new CSharpParseOptions(LanguageVersion.Preview);
var trees = Directory.EnumerateFiles(root, "*.cs", SearchOption.AllDirectories)
    .Order(StringComparer.Ordinal)
    .Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), options, Path.GetRelativePath(root, path).Replace('\\', '/')))
    .ToList();
var compilation = CSharpCompilation.Create(
    "corpus",
    trees,
    references.Select(path => MetadataReference.CreateFromFile(path)),
    new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true));

var unresolved = 0;
foreach (var tree in trees)
{
    var model = compilation.GetSemanticModel(tree);
    foreach (var node in tree.GetRoot().DescendantNodes())
    {
        if (NameOf(node) is not { Text: not "nameof" } name) continue;
        if (model.GetSymbolInfo(node).Symbol is not IMethodSymbol method)
        {
            unresolved++;
            continue;
        }
        // A delegate or a function pointer is called through a variable, which is no wrong answer.
        var isIndirect = method.MethodKind is MethodKind.DelegateInvoke or MethodKind.FunctionPointerSignature;
        var variable = isIndirect ? model.GetSymbolInfo(((InvocationExpressionSyntax)node).Expression).Symbol : null;
        // A constructor that is not written as a member stands where its type does.
        var isConstructor = method.MethodKind == MethodKind.Constructor;
        var targets = isIndirect ? [] : Places(isConstructor && method.IsImplicitlyDeclared ? method.ContainingType : method);
        Console.WriteLine(JsonSerializer.Serialize(new
        {
            file = tree.FilePath,
            line = Line(name.GetLocation()),
            name = name.ValueText,
            caller = Caller(node),
            targets,
            tolerated = Places(variable),
        }));
    }
}
Console.Error.WriteLine($"{unresolved} calls did not resolve, and are left out");

static SyntaxToken? NameOf(SyntaxNode node) => node switch
{
    InvocationExpressionSyntax call => LastName(call.Expression),
    ObjectCreationExpressionSyntax creation => LastName(creation.Type),
    ImplicitObjectCreationExpressionSyntax creation => creation.NewKeyword,
    ConstructorInitializerSyntax initializer => initializer.ThisOrBaseKeyword,
    PrimaryConstructorBaseTypeSyntax supertype => LastName(supertype.Type),
    _ => null,
};

static SyntaxToken? LastName(ExpressionSyntax expression) => expression switch
{
    SimpleNameSyntax name => name.Identifier,
    QualifiedNameSyntax name => name.Right.Identifier,
    AliasQualifiedNameSyntax name => name.Name.Identifier,
    MemberAccessExpressionSyntax access => access.Name.Identifier,
    MemberBindingExpressionSyntax binding => binding.Name.Identifier,
    _ => null,
};

static object Caller(SyntaxNode call)
{
    var name = call.Ancestors().Select(around => around switch
    {
        MethodDeclarationSyntax method => method.Identifier,
        ConstructorDeclarationSyntax constructor => constructor.Identifier,
        LocalFunctionStatementSyntax function => function.Identifier,
        PropertyDeclarationSyntax property => property.Identifier,
        _ => (SyntaxToken?)null,
    }).FirstOrDefault(token => token is not null);
    return name is { } token ? new { name = token.ValueText, line = Line(token.GetLocation()) } : null;
}

static List<object> Places(ISymbol symbol)
{
    if (symbol is IMethodSymbol method) symbol = method.PartialImplementationPart ?? method.ReducedFrom ?? method;
    var locations = symbol?.OriginalDefinition.Locations.Where(location => location.IsInSource) ?? [];
    var name = symbol is IMethodSymbol { MethodKind: MethodKind.Constructor } ? symbol.ContainingType.Name : symbol?.Name;
    return [.. locations.Select(location => new { file = location.SourceTree.FilePath, line = Line(location), name })];
}

static int Line(Location location) => location.GetLineSpan().StartLinePosition.Line + 1;
