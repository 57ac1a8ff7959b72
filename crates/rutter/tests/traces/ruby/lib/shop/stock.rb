module Shop
  class Stock
    def initialize(counts)
      @counts = counts
    end

    def count(item)
      @counts.fetch(item, 0)
    end

    def reserve(item, wanted)
      left = count(item)
      raise ArgumentError, "cannot reserve #{wanted} of #{item}: only #{left} left in stock" if wanted > left

      left - wanted
    end
  end
end
