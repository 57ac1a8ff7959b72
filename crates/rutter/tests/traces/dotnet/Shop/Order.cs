namespace Shop;

static class Order
{
    public static async Task<int> Place(Stock stock, Dictionary<string, int> lines)
    {
        await Task.Yield();
        return lines.Sum(line => stock.Reserve(line.Key, line.Value));
    }
}
