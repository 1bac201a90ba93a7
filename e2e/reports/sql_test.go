package reports

import (
	"database/sql"
	"fmt"
	"os"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

// witness reads Odoo's database. Its queries share nothing with the gateway: they go forward from the entries, where
// the gateway goes back from what is open.
type witness struct {
	*books
	db *sql.DB
}

func newWitness(t *testing.T, b *books) witness {
	address := gt.ParseURL(t, os.Getenv("ODOO_TEST_POSTGRES"))
	address.Path = "/" + os.Getenv("ODOO_TEST_DB")
	db, err := sql.Open("pgx", address.String())
	gt.Must(t, err)
	t.Cleanup(func() { gt.Must(t, db.Close()) })
	return witness{b, db}
}

// figures has, by a row's key, its numbers with two decimals.
type figures map[string]string

// query gives each row's numbers by its first column, and leaves out the rows that are all zero. It may use the view
// item: the company's posted journal items, each with the class and the kind of its account.
func (w witness) query(t *testing.T, query string, args ...any) figures {
	t.Helper()
	class, kind := "split_part(a.account_type, '_', 1)", "split_part(a.account_type, '_', 2)"
	if w.odoo.Major < 16 {
		class, kind = "a.internal_group", "replace(a.internal_type, 'liquidity', 'cash')"
	}
	rows, err := w.db.QueryContext(t.Context(), fmt.Sprintf(`WITH item AS (
		SELECT l.*, m.move_type, %s AS class, %s AS kind FROM account_move_line l
		JOIN account_move m ON m.id = l.move_id JOIN account_account a ON a.id = l.account_id
		WHERE m.state = 'posted' AND m.company_id = %d) %s`, class, kind, w.company, query), args...)
	gt.Must(t, err)
	defer rows.Close()
	columns, err := rows.Columns()
	gt.Must(t, err)
	found := figures{}
	for rows.Next() {
		var key sql.NullString
		numbers, into := make([]sql.NullFloat64, len(columns)-1), []any{&key}
		for i := range numbers {
			into = append(into, &numbers[i])
		}
		gt.Must(t, rows.Scan(into...))
		var values []any
		for _, number := range numbers {
			values = append(values, number.Float64)
		}
		found.add(key.String, values)
	}
	gt.Must(t, rows.Err())
	if len(found) == 0 {
		t.Fatal("the witness has found nothing")
	}
	return found
}

func (f figures) add(key string, numbers []any) {
	var text string
	for _, number := range numbers {
		text += strings.Replace(fmt.Sprintf(" %.2f", number), "-0.00", "0.00", 1)
	}
	if strings.Trim(text, " 0.") != "" {
		f[key] = text
	}
}

const (
	profitSQL = `SELECT %s, sum(-balance) FILTER (WHERE class = 'income'), sum(balance) FILTER (WHERE class = 'expense'),
		sum(-balance) FROM item WHERE class IN ('income', 'expense') AND date BETWEEN $1 AND $2 GROUP BY 1`

	resultAccountsSQL = `SELECT account_id, sum(CASE class WHEN 'income' THEN -balance ELSE balance END)
		FROM item WHERE class IN ('income', 'expense') AND date BETWEEN $1 AND $2 GROUP BY 1`

	balanceSheetSQL = `SELECT CASE WHEN class NOT IN ('income', 'expense') THEN account_id END,
		sum(CASE class WHEN 'asset' THEN balance ELSE -balance END)
		FROM item WHERE class NOT LIKE 'off%' AND date <= $1 GROUP BY 1`

	balanceTotalsSQL = `SELECT '', sum(balance) FILTER (WHERE class = 'asset'),
		sum(-balance) FILTER (WHERE class = 'liability'),
		sum(-balance) FILTER (WHERE class IN ('equity', 'income', 'expense')) FROM item WHERE date <= $1`

	trialBalanceSQL = `SELECT CASE WHEN class NOT IN ('income', 'expense') OR date >= $3 THEN account_id END,
		sum(balance) FILTER (WHERE date < $1), sum(debit) FILTER (WHERE date >= $1),
		sum(credit) FILTER (WHERE date >= $1), sum(balance) FROM item WHERE date <= $2 GROUP BY 1`

	agedSQL = `, open AS (SELECT partner_id, move_id, $1::date - coalesce(date_maturity, date) AS days, $3::int * (balance
		- coalesce((SELECT sum(amount) FROM account_partial_reconcile WHERE debit_move_id = item.id AND max_date <= $1), 0)
		+ coalesce((SELECT sum(amount) FROM account_partial_reconcile WHERE credit_move_id = item.id AND max_date <= $1), 0)
		) AS amount FROM item WHERE kind = $2 AND date <= $1)
		SELECT %s, sum(amount) FILTER (WHERE days <= 0), sum(amount) FILTER (WHERE days BETWEEN 1 AND 30),
		sum(amount) FILTER (WHERE days BETWEEN 31 AND 60), sum(amount) FILTER (WHERE days BETWEEN 61 AND 90),
		sum(amount) FILTER (WHERE days > 90), sum(amount) FROM open GROUP BY 1`

	cashSQL = `SELECT account_id, sum(balance) FILTER (WHERE date < $1), sum(debit) FILTER (WHERE date >= $1),
		sum(credit) FILTER (WHERE date >= $1), sum(balance)
		FROM item WHERE (kind = 'cash' OR account_id = $3) AND date <= $2 GROUP BY 1`

	// taxSQL knows that the tax $3 is due on payment, and so counts only in plain entries.
	taxSQL = `, part AS (
		SELECT r.account_tax_id AS tax, balance AS base, 0 AS amount, date, move_type
		FROM item JOIN account_move_line_account_tax_rel r ON r.account_move_line_id = item.id
		UNION ALL SELECT tax_line_id, 0, balance, date, move_type FROM item)
		SELECT tax, sum(base * sign), sum(amount * sign)
		FROM part JOIN (SELECT id, CASE type_tax_use WHEN 'sale' THEN -1 ELSE 1 END AS sign FROM account_tax) t ON id = tax
		WHERE date BETWEEN $1 AND $2 AND (tax <> $3 OR move_type = 'entry') GROUP BY 1`

	// marginSQL knows the costs of the products $3 and $4, and that the unit $5 is a dozen.
	marginSQL = `, sold AS (SELECT *, CASE move_type WHEN 'out_refund' THEN -1 ELSE 1 END * quantity
		* CASE product_uom_id WHEN $5 THEN 12 ELSE 1 END * CASE product_id WHEN $3 THEN 60.5 WHEN $4 THEN 0.25 END AS cost
		FROM item WHERE move_type LIKE 'out%%' AND class = 'income' AND date BETWEEN $1 AND $2)
		SELECT %s, sum(-balance), sum(-balance) FILTER (WHERE cost IS NULL), sum(cost), sum(-balance - cost)
		FROM sold GROUP BY 1`

	// stockSQL adds up the moves that were done by the day $2, and those that are planned.
	stockSQL = `, change AS (SELECT product_id, state, date,
		product_qty * ((d.usage = 'internal')::int - (s.usage = 'internal')::int) AS quantity
		FROM stock_move m JOIN stock_location s ON s.id = m.location_id JOIN stock_location d ON d.id = location_dest_id
		WHERE m.company_id = $1 AND (state <> 'done' OR date::date <= $2))
		SELECT product_id, sum(quantity) FILTER (WHERE state = 'done') %s FROM change GROUP BY 1`
	plannedSQL = `, sum(quantity) FILTER (WHERE state <> 'done' AND quantity > 0),
		sum(-quantity) FILTER (WHERE state <> 'done' AND quantity < 0), sum(quantity)`
)
