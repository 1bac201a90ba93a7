package parallel

import "context"

// Map calls work for each item, at most limit at a time, and returns the results in the items' order.
// After a failure it starts no further item. It lets those finish that have started, since cancelling a request
// would close its connection, and then returns the first error.
func Map[T, R any](ctx context.Context, limit int, items []T, work func(T) (R, error)) ([]R, error) {
	results := make([]R, len(items))
	group, running := WithContext(ctx)
	group.SetLimit(limit)
	for i, item := range items {
		group.Go(func() (err error) {
			if err = running.Err(); err == nil {
				results[i], err = work(item)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return results, nil
}

// Each is Map for work that has no result.
func Each[T any](ctx context.Context, limit int, items []T, work func(T) error) error {
	_, err := Map(ctx, limit, items, func(item T) (struct{}, error) { return struct{}{}, work(item) })
	return err
}
