namespace Shop;

static class Program
{
    static void Main()
    {
        Order.Place(new Stock(new() { ["tea"] = 2 }), new() { ["tea"] = 5 }).Wait();
    }
}
