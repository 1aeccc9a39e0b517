"""What is assumed of .NET's own libraries, which are never read."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _calls(text: str) -> list[str]:
    return [f"{name}(" for name in text.split()]


# Projects add types to namespaces below these, and that does not make the namespaces theirs.
PLATFORM_ROOTS = _words("System Microsoft Windows UnityEngine UnityEditor Godot")

_HOSTING = [
    f"Microsoft.Extensions.{n}" for n in ("Configuration", "DependencyInjection", "Hosting", "Logging")
]
_WEB = [f"Microsoft.AspNetCore.{name}" for name in ("Builder", "Hosting", "Http", "Routing")]
_BASE = [
    f"System.{n}" for n in ("Collections.Generic", "IO", "Linq", "Net.Http", "Threading", "Threading.Tasks")
]
# By a part of the SDK's name.
IMPLICIT_USINGS = {
    "": ["System", *_BASE],
    "Sdk.Web": ["System.Net.Http.Json", *_WEB, *_HOSTING],
    "Sdk.Worker": _HOSTING,
    "Sdk.BlazorWebAssembly": [name for name in _HOSTING if not name.endswith("Hosting")],
}

# Generic types that hold values of their last type argument. Each is treated as an array of those.
CONTAINERS = _words(
    """IEnumerable`1 IAsyncEnumerable`1 IOrderedEnumerable`1 IQueryable`1 IOrderedQueryable`1 ICollection`1
    IList`1 ISet`1 IReadOnlyCollection`1 IReadOnlyList`1 IReadOnlySet`1 List`1 HashSet`1 SortedSet`1 Queue`1
    Stack`1 Collection`1 ReadOnlyCollection`1 ObservableCollection`1 ConcurrentBag`1 ConcurrentQueue`1
    ImmutableArray`1 ImmutableList`1 ImmutableHashSet`1 FrozenSet`1 Span`1 ReadOnlySpan`1 DbSet`1
    Dictionary`2 IDictionary`2 IReadOnlyDictionary`2 SortedDictionary`2 ConcurrentDictionary`2
    ImmutableDictionary`2 FrozenDictionary`2 KeyValuePair`2 Task`1 ValueTask`1 Lazy`1 IOptions`1"""
)

_FILTERS = """Where OrderBy OrderByDescending ThenBy ThenByDescending Order Distinct DistinctBy Skip SkipWhile
    Take TakeWhile Concat Union Except Intersect Reverse Append Prepend ToList ToArray ToHashSet FindAll Slice
    ToImmutableArray ToImmutableList AsEnumerable AsQueryable AsReadOnly AsSpan AsNoTracking Include"""
_PICKS = """First FirstOrDefault Last LastOrDefault Single SingleOrDefault ElementAt ElementAtOrDefault MinBy
    MaxBy Find GetValueOrDefault GetOrAdd Peek Pop Dequeue GetResult"""
_AWAITED_PICKS = "FirstAsync FirstOrDefaultAsync SingleAsync SingleOrDefaultAsync"
_AWAITED_LISTS = "ToListAsync ToArrayAsync"

COLLECTION_MEMBERS = {
    **dict.fromkeys(("Values", *_calls(f"{_FILTERS} {_AWAITED_PICKS} ConfigureAwait GetAwaiter")), 0),
    **dict.fromkeys(("Value", "Result", *_calls(_PICKS)), -1),
    **dict.fromkeys(_calls(_AWAITED_LISTS), 1),
}

# The methods of collections that hand each element to a lambda, or one to an `out` variable.
GIVES_ELEMENTS = _words(
    f"""{_FILTERS} {_PICKS} {_AWAITED_PICKS} Select SelectMany Any All Count Sum Min Max Average GroupBy
    ToDictionary ToLookup ForEach Exists FindIndex RemoveAll AnyAsync CountAsync
    TryGetValue TryRemove TryDequeue TryPeek TryPop TryTake"""
) - {"GetOrAdd"}

# The keywords that stand for types. No type extends one, except `object`, which is written as any type is.
_KEYWORDS = _words("bool byte sbyte char decimal double float int uint long ulong short ushort string")
FINAL_TYPES = {name: name for name in _KEYWORDS} | {"String": "string", "Int32": "int", "Int64": "long"}

# The members whose type is the same whichever of the platform's types has them.
KNOWN_RESULTS = {
    **dict.fromkeys(_calls("ToString Substring ToLowerInvariant ToUpperInvariant"), "string"),
    **dict.fromkeys(("Count", *_calls("Count IndexOf LastIndexOf GetHashCode")), "int"),
}

COMMON_METHODS = GIVES_ELEMENTS | _words(
    """Add AddRange TryAdd Insert Remove RemoveAt Clear Contains ContainsKey CopyTo IndexOf LastIndexOf Sort
    GetOrAdd GetEnumerator Equals GetHashCode ToString CompareTo Clone Dispose DisposeAsync Parse TryParse
    Format Join Split Replace Trim TrimStart TrimEnd StartsWith EndsWith Substring IsNullOrEmpty Combine
    AppendLine AppendFormat Read ReadAsync Write WriteAsync WriteLine Flush Get Set GetValue SetValue Invoke
    Create Open Close Start Stop Wait WaitAsync Run HasFlag Match IsMatch GetString GetBytes"""
)
