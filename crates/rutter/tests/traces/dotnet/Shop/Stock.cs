namespace Shop;

class Stock(Dictionary<string, int> counts)
{
    public int Count(string item)
    {
        return counts.GetValueOrDefault(item);
    }

    public int Reserve(string item, int wanted)
    {
        var left = Count(item);
        if (wanted > left)
        {
            throw new InvalidOperationException($"cannot reserve {wanted} of {item}: only {left} left in stock");
        }
        return left - wanted;
    }
}
